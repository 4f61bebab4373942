"""An exact, very fast decoder for sequence models."""

from ._core import __version__
from ._errors import ModelFileError, NoPathError

# Names are imported on first use, so that cutting or tagging text never pays for numpy.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._segment.evaluation import SegmentationScores
    from ._segment.lattice import Lattice
    from ._segment.segmenter import Segmenter, cut
else:
    _HOMES = {
        "Lattice": "._segment.lattice",
        "SegmentationScores": "._segment.evaluation",
        "Segmenter": "._segment.segmenter",
        "cut": "._segment.segmenter",
    }
    _SUBMODULES = ("corpus", "hmm", "jieba", "observations", "reference")

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in _SUBMODULES:
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*__all__, *_SUBMODULES})


__all__ = [
    "Lattice",
    "ModelFileError",
    "NoPathError",
    "SegmentationScores",
    "Segmenter",
    "__version__",
    "cut",
]
