from typing import Self, final

__all__ = ["Decoder"]

@final
class Decoder:
    def __new__(cls, encoding: str) -> Self: ...
    @property
    def encoding(self) -> str: ...
    def decode(self, data: bytes) -> tuple[bytes, bool]: ...
