"""These functions read and unpack a user's file, decode its text, and write a file atomically."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO

from summ_core import limits
from summ_core.errors import SummscopeError

FileOrBytes = str | os.PathLike[str] | bytes

_CHUNK = 1 << 24
_PACKED = re.compile(r"\.(gz|xz|bz2|zst|zip)$", re.IGNORECASE)
# With any more to choose from, short Windows-1252 text is misread.
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "utf_32": "UTF-32", "cp1252": "Windows-1252"}
_WITHOUT_BOM = {"utf_16_le": "UTF-16", "utf_16_be": "UTF-16"}  # these always have zero bytes


class File(NamedTuple):
    name: str
    data: bytes  # unpacked

    @property
    def suffix(self) -> str:
        return plain_suffix(self.name)


def plain_suffix(name: str) -> str:
    """Return the lower-case suffix, ignoring a compression suffix: "A.CSV.gz" gives ".csv"."""
    return Path(_PACKED.sub("", name)).suffix.lower()


def read_text(path: Path) -> str:
    file = open_file(path, None, limits.TABLE_BYTES, limits.TABLE_BYTES)
    return decode(file.data, file.name)


def write_whole(path: Path, data: bytes) -> None:
    """Write `data` to `path` atomically, so that a killed process leaves no half-written file."""
    partial = path.with_name(path.name + ".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise SummscopeError(f"Cannot write {path}: {error.strerror}.") from None


def open_file(source: FileOrBytes, name: str | None, limit: int, unpacked_limit: int) -> File:
    if isinstance(source, bytes):
        name, data = name or "The file", source
        limits.check(name, len(data), limit, "bytes")
    else:
        name = name or os.fspath(source)
        try:
            limits.check(name, os.path.getsize(source), limit, "bytes")
            with open(source, "rb") as stream:
                data = read_within(stream, name, limit)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "that is no file's name"
            raise SummscopeError(f"Cannot read {name}: {cause}.") from None
    return _unpacked(File(name, data), unpacked_limit)


def read_within(stream: IO[bytes], name: str, limit: int) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        limits.check(name, data.tell() + len(chunk), limit, "bytes")
        data.write(chunk)
    return data.getvalue()


def zip_members(file: File, limit: int) -> dict[str, int]:
    """Return the unpacked size of each file in a zip archive by its name, or {} for a non-zip.

    An archive that would unpack to more than `limit` bytes is refused.
    """
    if not file.data.startswith(b"PK\x03\x04"):
        return {}
    try:
        members = zipfile.ZipFile(io.BytesIO(file.data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise SummscopeError(f"Cannot read {file.name}: it is damaged or cut short.") from None
    limits.check(f"Unpacked, {file.name}", sum(each.file_size for each in members), limit, "bytes")
    return {each.filename: each.file_size for each in members if not each.is_dir()}


def _unpacked(file: File, limit: int) -> File:
    name, data = file
    packers = (own for magic, own in _PACKERS.items() if re.match(magic, data))
    suffix, unpack = next(packers, (".zip", None))
    members = [x for x in zip_members(file, limit) if not x.startswith("__MACOSX")]
    if len(members) == 1:
        name = (
            name if name.lower().endswith(members[0].lower() + ".zip") else f"{name}/{members[0]}"
        )
        unpack = partial(_open_member, members[0])
    if unpack is None:
        return file
    try:
        return File(name, read_within(unpack(io.BytesIO(data)), f"Unpacked, {name}", limit))
    except (
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
        lzma.LZMAError,
        zlib.error,
        zipfile.BadZipFile,
    ):
        raise SummscopeError(f"Cannot unpack {name}: it is not a whole {suffix} file.") from None


def _open_member(name: str, stream: IO[bytes]) -> Any:
    return zipfile.ZipFile(stream).open(name)


def _open_zstandard(stream: IO[bytes]) -> Any:
    import pyarrow

    return pyarrow.CompressedInputStream(stream, "zstd")


_PACKERS: dict[bytes, tuple[str, Callable[[IO[bytes]], Any]]] = {
    b"\x1f\x8b": (".gz", gzip.open),
    b"\xfd7zXZ": (".xz", lzma.open),
    b"BZh[1-9]1AY": (".bz2", bz2.open),
    b"[(]\xb5/\xfd": (".zst", _open_zstandard),
}


def decode(data: bytes, name: str) -> str:
    return text_stream(data, name)[0].read()


def text_stream(data: bytes, name: str) -> tuple[TextIO, tuple[str, ...]]:
    """Decode `data`, and return a text stream with unchanged line ends, and notes for the user.

    There is a note only if the data is not UTF-8. `name` is what messages call the file.
    """
    from charset_normalizer import from_bytes

    names = _ENCODINGS | _WITHOUT_BOM if b"\0" in data else _ENCODINGS
    # A table or a coloured log looks like noise at the usual threshold.
    found = from_bytes(data, threshold=1, cp_isolation=[*names], preemptive_behaviour=False)
    # The library may rank Windows-1252 above sound UTF-8, which no file is by chance.
    if any(match.encoding == "utf_8" for match in found):
        return io.TextIOWrapper(io.BytesIO(data), "utf_8_sig", newline=""), ()
    if (best := found.best()) is None:
        raise SummscopeError(f"Cannot read {name}: it is not plain text; save it as UTF-8.")
    note = f"{name} is not UTF-8, and was read as {names[best.encoding]}."
    return io.TextIOWrapper(io.BytesIO(data), best.encoding, newline=""), (note,)
