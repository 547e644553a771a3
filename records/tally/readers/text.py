"""A text file as blocks of UTF-8, so that memory does not grow with the file."""

import codecs
from collections.abc import Iterator
from typing import BinaryIO

import chardet

from records.tally.limits import MAX_ROW_BYTES
from records.tally.readers.source import Source

# All that Excel saves. Given a free choice, the library takes cp1252 for cp1250.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LONGEST_TAIL = 2**16


def blocks(source: Source, size: int) -> Iterator[bytes]:
    """Blocks of about `size` bytes, which end between characters."""
    decoder = None
    total = source.path.stat().st_size
    with source.path.open("rb") as file:
        while block := file.read(size if decoder or not file.tell() else _to_line_end(file, size)):
            # The first block decides the encoding, so it must not end inside a character.
            tail = bytearray(block[-1:])
            while tail[-1] > 127 and len(tail) < _LONGEST_TAIL and (more := file.read(2)):
                tail += more
            block += tail[1:] if len(tail) > 1 else b""
            source.share_read = file.tell() / total
            try:
                # ASCII says nothing about the encoding, and needs no decoding.
                if decoder is None and not block.isascii():
                    decoder = codecs.getincrementaldecoder(source.encoding or _encoding(block))()
                if decoder is not None:
                    text = decoder.decode(block, final=file.tell() == total)
                    block = text.removeprefix("\ufeff").encode()
            except UnicodeError:
                detail = "This is not text in one known encoding. Save it again as UTF-8."
                raise source.refusal("unreadable", detail) from None
            yield block


def lines(source: Source, size: int) -> Iterator[bytes]:
    """Blocks of whole lines, each of which ends in a line feed."""
    rest = b""
    for block in blocks(source, size):
        # A carriage return at the very end may be half of a CRLF.
        end = (block.rfind(b"\n") + 1) or (block.rfind(b"\r", 0, -1) + 1)
        if end:
            yield _line_feeds(rest + block[:end])
            rest = b""
        rest += block[end:]
        if len(rest) > MAX_ROW_BYTES:
            raise source.refusal("too_large", "A line is over 16 MB long. Remove the texts.")
    if rest:
        yield _line_feeds(rest + b"\n")


def _to_line_end(file: BinaryIO, size: int) -> int:
    """A little more than `size`, if that ends the block with a line and so saves copying it."""
    start = file.tell()
    file.seek(start + size)
    more = len(file.readline(_LONGEST_TAIL))
    file.seek(start)
    return size + more


def _encoding(block: bytes) -> str:
    return (
        chardet.detect(block, include_encodings=[*_ENCODINGS, "utf-8-sig"])["encoding"] or "utf-8"
    )


def _line_feeds(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
