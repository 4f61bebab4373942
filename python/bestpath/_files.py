"""Reading text files and replacing files safely: the one place that does either."""

from __future__ import annotations

import codecs
import errno
import io
import os
import stat
from contextlib import ExitStack, contextmanager, suppress

from ._core.files import Decoder, count_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import IO, TypeAlias

    FilePath: TypeAlias = str | os.PathLike[str]
    Source: TypeAlias = FilePath | IO[str] | IO[bytes]

BLOCK_BYTES = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"
# Python's names that the decoder, which follows the web's standard, spells another way.
_WEB_ENCODINGS = {
    "big5hkscs": "big5",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "cp950": "big5",
    "euc_jp": "euc-jp",
    "euc_kr": "euc-kr",
    "mac-roman": "macintosh",
    "utf-16-be": "utf-16be",
    "utf-16-le": "utf-16le",
    "utf-8-sig": "utf-8",
}
DESCRIPTOR_NAMES = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


def is_source(value: object) -> bool:
    """Whether `value` is a path or an open file."""
    return isinstance(value, str | os.PathLike) or hasattr(value, "read")


def source_name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "<file>"))


def line_error(source: Source, number: int, problem: str) -> ValueError:
    return ValueError(f"{source_name(source)}, line {number}: {problem}")


def read_lines(source: Source, encoding: str | None = None) -> Iterator[str]:
    """The lines of a path or an open file, without their ends. See `read_blocks`."""
    return split_lines(read_blocks(source, encoding))


def split_lines(blocks: Iterable[bytes]) -> Iterator[str]:
    for block in blocks:
        yield from block[:-1].decode().split("\n")


def read_blocks(
    source: Source, encoding: str | None = None, *, stray_cr: bool = False
) -> Iterator[bytes]:
    """The text of a path or an open file as UTF-8, in blocks of whole lines that end in LF.

    The file may be gzipped, and its lines may end in LF, CRLF or CR. It is UTF-8 unless a
    byte-order mark or `encoding` says otherwise. With `stray_cr`, a CR inside a line is text, as
    it is to `wc` and `paste`, unless the file has no LF at all.
    """
    decoder = _decoder(encoding)
    unfinished: list[bytes] = []
    lines_read = 0
    after_cr = False
    for chunk in _chunks(source):
        if isinstance(chunk, str):
            text, valid = chunk.encode(), True
        else:
            text, valid = decoder.decode(chunk)
        if text and not stray_cr:
            splits_crlf, after_cr = after_cr and text.startswith(b"\n"), text.endswith(b"\r")
            text = _without_crlf(text[splits_crlf:]).replace(b"\r", b"\n")
        lines_read += count_lines(text)
        if not valid:
            raise line_error(
                source,
                lines_read + 1,
                f"not valid {decoder.encoding} text; name the file's encoding, as in "
                'encoding="gbk" (--encoding gbk on the command line)',
            )
        if end := text.rfind(b"\n") + 1:
            yield _without_crlf(b"".join([*unfinished, memoryview(text)[:end]]))
            unfinished.clear()
        unfinished.append(text[end:])
    if last := b"".join(unfinished):
        last = _without_crlf(last + b"\n")
        yield last if lines_read else last.replace(b"\r", b"\n")


def _without_crlf(text: bytes) -> bytes:
    # Looking for one byte is many times faster than looking for two.
    return text.replace(b"\r\n", b"\n") if b"\r" in text else text


def _decoder(encoding: str | None) -> Decoder:
    label = encoding or "utf-8"
    with suppress(LookupError):
        return Decoder(label)
    try:
        name = codecs.lookup(label).name
        return Decoder(_WEB_ENCODINGS.get(name, name))
    except LookupError:
        raise ValueError(
            f"unknown encoding {label!r}; try utf-8, utf-16, gbk, gb18030, big5 or windows-1252"
        ) from None


def _chunks(source: Source) -> Iterator[bytes | str]:
    """What `source` holds, as it becomes available. Bytes end with an empty chunk."""
    if not is_source(source):
        raise TypeError(f"expected a path or an open file, got {type(source).__name__}")
    with ExitStack() as stack:
        is_path = isinstance(source, str | os.PathLike)
        file = stack.enter_context(open(source, "rb")) if is_path else source  # type: ignore[arg-type]
        if isinstance(file, io.BufferedReader) and file.peek(2).startswith(_GZIP_MAGIC):
            yield from _gunzip(file, source)
            return
        read = getattr(file, "read1", None) or file.read  # type: ignore[union-attr]
        try:
            chunk = read(BLOCK_BYTES)
            yield chunk.removeprefix("\ufeff") if isinstance(chunk, str) else chunk
            while chunk:
                yield (chunk := read(BLOCK_BYTES))
        except UnicodeDecodeError as error:
            problem = (
                f"not valid {error.encoding} text; open it with its encoding, or pass its path"
            )
            raise ValueError(f"{source_name(source)}: {problem}") from None


def _gunzip(file: IO[bytes], source: Source) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.open(file) as unzipped:
            while chunk := unzipped.read(BLOCK_BYTES):
                yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{source_name(source)}: damaged gzip file: {error}") from None
    yield b""


@contextmanager
def atomic_write(path: FilePath) -> Iterator[IO[bytes]]:
    """A file that replaces `path` only once it is completely written."""
    name = os.fspath(path)
    mode = os.stat(name).st_mode if os.path.exists(name) else None
    is_special = mode is not None and not stat.S_ISREG(mode)
    if is_special or name.startswith(DESCRIPTOR_NAMES) or not os.path.basename(name):
        # A pipe, a device or the file behind /dev/stdout must be written to and not replaced.
        # A folder's name fails here.
        with open(name, "ab") as file:
            yield file
        return
    if mode is not None and not os.access(name, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)

    target = os.path.realpath(name)
    draft = os.path.join(os.path.dirname(target), f".bestpath-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.remove(draft)
        if isinstance(error, OSError) and (error.filename == draft or error.errno in _NO_ROOM):
            error.filename = name
        raise


@contextmanager
def write_text_file(path: FilePath) -> Iterator[IO[bytes]]:
    """`atomic_write`, through gzip if the name ends in .gz."""
    with atomic_write(path) as file:
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as zipped:
                yield zipped  # type: ignore[misc]
        else:
            yield file
