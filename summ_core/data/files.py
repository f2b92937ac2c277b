"""Turning a user's file into text."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path

from summ_core.errors import SummscopeError

_UNPACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".xz": lzma.decompress,
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
}


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SummscopeError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        data = _UNPACKERS.get(path.suffix.lower(), bytes)(data)
    except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error):
        raise SummscopeError(
            f"Cannot unpack {path}: it is not a whole {path.suffix} file."
        ) from None
    return decode(data, str(path))


def decode(data: bytes, name: str) -> str:
    """A BOM, then UTF-8, then Windows-1252: detectors misread short English text."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data or data.startswith(b"%PDF-"):
        raise SummscopeError(f"Cannot read {name}: it is not plain text.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
