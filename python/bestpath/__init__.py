"""An exact, very fast decoder for sequence models."""

from . import _core
from ._core import __version__
from ._errors import ModelFileError, NoPathError

# Names are imported on first use, so that cutting or tagging text never pays for numpy.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._align import Alignment, Span, align, align_batch
    from ._core.segment import cut
    from ._segment.evaluation import SegmentationScores
    from ._segment.lattice import Candidate, Lattice
    from ._segment.segmenter import Segmenter
    from ._tag.evaluation import TaggingScores
    from ._tag.tagger import Tagger, tag
    from ._trellis.functions import astar, simd_level, viterbi
    from ._trellis.labels import Constraints, label_constraints
    from ._trellis.paths import Expectations, Path, Paths, Stats
    from ._trellis.stream import Stream
    from ._trellis.trellis import Trellis
    from ._trellis.varying import VaryingTrellis
else:
    _HOMES = {
        "Alignment": "._align",
        "Candidate": "._segment.lattice",
        "Constraints": "._trellis.labels",
        "Expectations": "._trellis.paths",
        "Lattice": "._segment.lattice",
        "Path": "._trellis.paths",
        "Paths": "._trellis.paths",
        "SegmentationScores": "._segment.evaluation",
        "Segmenter": "._segment.segmenter",
        "Stats": "._trellis.paths",
        "Span": "._align",
        "Stream": "._trellis.stream",
        "Tagger": "._tag.tagger",
        "TaggingScores": "._tag.evaluation",
        "Trellis": "._trellis.trellis",
        "VaryingTrellis": "._trellis.varying",
        "align": "._align",
        "align_batch": "._align",
        "astar": "._trellis.functions",
        "cut": "._core.segment",
        "label_constraints": "._trellis.labels",
        "simd_level": "._trellis.functions",
        "tag": "._tag.tagger",
        "viterbi": "._trellis.functions",
    }
    _SUBMODULES = ("corpus", "files", "hmm", "jieba", "observations", "reference")

    # `cut` is native, since a Python function around it would add a twentieth to a short line.
    _core.segment.set_default(lambda: __getattr__("Segmenter").bundled("zh")._core)

    def __getattr__(name: str) -> object:
        # Importing importlib would add a thirtieth to the time of a short script.
        if name in _SUBMODULES:
            return __import__(f"{__name__}.{name}", fromlist=["__name__"])
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = __import__(__name__ + _HOMES[name], fromlist=[name])
        value = globals()[name] = getattr(home, name)
        return value

    def __dir__() -> list[str]:
        return sorted({*__all__, *_SUBMODULES})


__all__ = [
    "Alignment",
    "Candidate",
    "Constraints",
    "Expectations",
    "Lattice",
    "ModelFileError",
    "NoPathError",
    "Path",
    "Paths",
    "SegmentationScores",
    "Segmenter",
    "Span",
    "Stats",
    "Stream",
    "Tagger",
    "TaggingScores",
    "Trellis",
    "VaryingTrellis",
    "__version__",
    "align",
    "align_batch",
    "astar",
    "cut",
    "label_constraints",
    "simd_level",
    "tag",
    "viterbi",
]
