"""A file as text, whether or not it is gzipped."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TextIO

import chardet

from records.tally.limits import MAX_ROW_BYTES
from records.tally.readers.source import Source

GZIP = b"\x1f\x8b"
_PIECE = 2**16
# A table of numbers has too few letters to tell code pages apart, so the mapping names any other.
_USUAL_CODE_PAGE = "Windows-1252"
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", _USUAL_CODE_PAGE]


def pieces(source: Source) -> Iterator[bytes]:
    with (gzip.open if source.starts_with(GZIP) else open)(source.path, "rb") as file:
        while piece := file.read(_PIECE):
            yield piece


def measure(source: Source) -> Iterator[int]:
    """The size of each unpacked piece. The same pass finds the encoding."""
    sample = b""
    for piece in pieces(source):
        # ASCII says nothing about the encoding, so the sample starts where it ends.
        if len(sample) <= _PIECE and (sample or not piece.isascii()):
            sample += piece
        yield len(piece)
    source.codec = _codec(source, sample)


@contextmanager
def opened(source: Source) -> Iterator[TextIO]:
    """The text, in which every line ends with a line feed."""
    if not source.codec:
        sum(measure(source))
    with source.path.open("rb") as raw:
        data = gzip.GzipFile(fileobj=raw) if source.starts_with(GZIP) else raw
        try:
            with io.TextIOWrapper(data, source.codec) as file:
                yield file
        except UnicodeError:
            detail = (
                f"This text is not all {str(source.codec).removesuffix('-sig')}. "
                "Save it again as UTF-8, or name its encoding in the mapping."
            )
            raise source.refusal("unreadable", detail) from None


def lines(source: Source, file: TextIO) -> Iterator[str]:
    while line := file.readline(MAX_ROW_BYTES + 1):
        if len(line) > MAX_ROW_BYTES:
            raise source.refusal("too_large", "A line is over 16 MB long. Remove the texts.")
        yield line


def blocks(source: Source, file: TextIO, size: int) -> Iterator[bytes]:
    """Whole lines as UTF-8, about `size` characters at a time."""
    total, on_disk = source.path.stat().st_size, io.FileIO(file.fileno(), closefd=False)
    # Text is recoded twice as fast in pieces that fit the processor's cache.
    pieces = iter(lambda: file.read(min(size, _PIECE)).encode(), b"")
    while parts := list(islice(pieces, max(1, size // _PIECE))):
        block = b"".join([*parts, next(lines(source, file), "").encode()])
        source.share_read = on_disk.tell() / total
        yield block if block.endswith(b"\n") else block + b"\n"


def _codec(source: Source, sample: bytes) -> str:
    found = sample and chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if found and found.lower().startswith("utf"):
        return "utf-16" if "16" in found else "utf-8-sig"
    if found and not source.encoding:
        source.assumed_encoding = _USUAL_CODE_PAGE
    return source.encoding or source.assumed_encoding or "utf-8-sig"
