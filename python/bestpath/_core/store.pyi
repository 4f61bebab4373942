from typing import final

__all__ = ["Container"]

@final
class Container:
    @staticmethod
    def from_bytes(data: bytes) -> Container: ...
    @staticmethod
    def map(path: str) -> Container: ...
    @property
    def checksum(self) -> int: ...
