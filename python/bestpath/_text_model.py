"""What `Segmenter` and `Tagger` share: being bundled, saved, loaded and pickled."""

from __future__ import annotations

from . import _models
from ._arguments import one_of
from ._core.store import Container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from builtins import classmethod as from_nothing
    from typing import Any, ClassVar, Self

    from ._files import FilePath
else:

    class from_nothing(classmethod):
        """A class method that a model refuses, since there it would look like further training."""

        def __get__(self, model, owner=None):
            def refuse(*_args, **_kwargs):
                call = f"{type(model).__name__}.{self.__name__}"
                raise TypeError(
                    f"{self.__name__} starts from nothing: to teach this model, use its "
                    f"fine_tune(sentences); for a new one, call {call}(sentences)"
                )

            return super().__get__(None, owner) if model is None else refuse


__all__ = ["TextModel", "from_nothing"]


class TextModel:
    """An immutable model of the Rust core."""

    __slots__ = ("__weakref__", "_core", "_origin")

    _CORE: ClassVar[Any]
    _MAKERS: ClassVar[str]
    # The bundled models by name, once they are opened. Their files' names start with `_KIND`.
    _BUNDLED: ClassVar[dict[str, Any]]
    _KIND: ClassVar[str]

    _core: Any
    # The name and checksum of the bundled model that this is made from, which a pickle can name.
    _origin: tuple[str, int] | None

    def __init__(self, *_args: object, **_kwargs: object) -> None:
        name = type(self).__name__
        raise TypeError(f"get a {name} from {name}.{self._MAKERS}")

    @classmethod
    def _wrap(cls, core: object, origin: tuple[str, int] | None = None) -> Self:
        model = object.__new__(cls)
        model._core, model._origin = core, origin
        return model

    @classmethod
    def _bundled(cls, name: str, argument: str = "name") -> Self:
        model: Self | None = cls._BUNDLED.get(name) if isinstance(name, str) else None
        if model is None:
            one_of(argument, name, tuple(cls._BUNDLED))
            file = _models.open_bundled(f"{cls._KIND}-{name}")
            model = cls._BUNDLED[name] = cls._wrap(cls._CORE.read(file), (name, file.checksum))
        return model

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a file that `save` wrote. Raises `ModelFileError` if it is anything else."""
        return cls._wrap(_models.load(path, cls._CORE.read))

    def save(self, path: FilePath) -> None:
        """Write the model and any added words to one file. A failure leaves an old one whole."""
        _models.save(path, self._core.to_bytes())

    def __reduce__(self) -> tuple[Any, tuple[object, ...]]:
        if self._origin:
            return self._from_origin, self._origin
        return self._from_bytes, (self._core.to_bytes(),)

    @classmethod
    def _from_bytes(cls, data: bytes) -> Self:
        return cls._wrap(cls._CORE.read(Container.from_bytes(data)))

    @classmethod
    def _from_origin(cls, name: str, checksum: int) -> Self:
        model = cls._bundled(name)
        if model._origin != (name, checksum):
            _models.replace_earlier(f"{cls._KIND}-{name}", checksum)
        return model
