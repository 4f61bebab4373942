"""Opening and saving model files, for every kind of model."""

from __future__ import annotations

import os

from ._core.store import Container
from ._errors import ModelFileError, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from ._files import FilePath

    Model = TypeVar("Model")

_MAGIC = b"BESTPATH"
_KIND = slice(24, 64)  # Where the frame that opens a file names its kind.
# The bundled models of earlier releases, with their checksums.
_EARLIER = {
    ("jieba", 730447752),
    ("segmenter-zh", 314282262),
    ("tagger-en", 1218110728),
    ("tagger-en-ptb", 4006869302),
    ("tagger-zh", 1594081573),
}


def bundled_path(name: str) -> str:
    """Where the bundled model `name`, such as "segmenter-zh", is installed."""
    return os.path.join(os.path.dirname(__file__), "models", f"{name}.bestpath")


def open_bundled(name: str) -> Container:
    """Map a bundled model."""
    path = bundled_path(name)
    return _naming(path, lambda: Container.map(path))


def replace_earlier(name: str, checksum: int) -> None:
    """A pickle of an earlier release's bundled model opens on today's, with its added words."""
    if (name, checksum) not in _EARLIER:
        raise ModelFileError(
            f"the bundled model {name!r} differs from the one that was pickled; install the same "
            "bestpath release on both sides, or pass the model with save() and load()"
        )
    if name != "jieba":  # Its dictionary, and so its tokens, never change.
        warn(
            f"this pickle names an earlier release's bundled model {name!r}; it opens with this "
            "release's, whose answers can differ. Pickle it again to end this warning"
        )


def load(path: FilePath, build: Callable[[Container], Model]) -> Model:
    """Read a user's model file into memory and `build` a model from it."""
    name = os.fspath(path)
    with open(name, "rb") as file:
        data = file.read(len(_MAGIC))
        if data == _MAGIC:  # A foreign file may be huge, and its first bytes are enough to refuse.
            data += file.read()
    return _naming(name, lambda: build(Container.from_bytes(data)))


def model_kind(path: FilePath) -> str | None:
    """What a model file holds: a "segmenter", a "tagger" or an "hmm". `None` for any other file.

    Only its first bytes are read, so a damaged file is not noticed until it is loaded.
    """
    with open(path, "rb") as file:
        frame = file.read(_KIND.stop)
    kind = frame[_KIND].rstrip(b"\0").decode(errors="replace").partition("-")[0]
    return kind if frame.startswith(_MAGIC) and kind in ("segmenter", "tagger", "hmm") else None


def is_model_file(path: FilePath) -> bool:
    with open(path, "rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def save(path: FilePath, data: bytes) -> None:
    from ._files import atomic_write

    with atomic_write(path) as file:
        file.write(data)


def _naming(path: str, action: Callable[[], Model]) -> Model:
    try:
        return action()
    except ModelFileError as error:
        raise ModelFileError(f"{path}: {error}") from None
