"""Opening archives and compressed files, in memory and within the limits."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedIOBase, BytesIO
from pathlib import PurePosixPath
from typing import IO

from ebbing_engine.data import limits
from ebbing_engine.errors import InputError

DAMAGE = OSError, EOFError, RuntimeError, ValueError
DAMAGE_IN_ARCHIVES = zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error
MAX_DEPTH = 3
CHUNK = 1 << 24


@dataclass(frozen=True)
class File:
    """Its path is only ever a label: nothing is written to it."""

    path: PurePosixPath
    content: bytes
    archived: bool = False

    def __str__(self) -> str:
        return "".join(char if char.isprintable() else "?" for char in str(self.path))[-200:]


class Unpacker:
    def __init__(self) -> None:
        self._bytes = self._files = 0

    def unpack(self, uploads: Iterable[tuple[str, bytes]]) -> list[File]:
        files: list[File] = []
        for name, content in uploads:
            upload = File(_path(name), content)
            try:
                files += self._open(upload, depth=0)
            except InputError:
                raise
            except (*DAMAGE, *DAMAGE_IN_ARCHIVES) as error:
                raise InputError(f"{upload} cannot be unpacked: {error}.", "files") from error
        return files

    def _open(self, file: File, depth: int) -> Iterator[File]:
        self._files += 1
        if self._files > limits.FILES or depth > MAX_DEPTH:
            message = f"The limit is {limits.FILES:,} files, packed at most {MAX_DEPTH} deep."
            raise InputError(message, "files")
        inner = self._members(file)
        if inner is None:
            yield file
            return
        for member in inner:
            if not any(part.startswith((".", "__MACOSX", "~$")) for part in member.path.parts[-2:]):
                yield from self._open(member, depth + 1)

    def _members(self, file: File) -> Iterable[File] | None:
        content = file.content
        for magic, module in ((b"\x1f\x8b", gzip), (b"BZh91AY", bz2), (b"\xfd7zXZ", lzma)):
            if content.startswith(magic):
                is_marked = file.path.suffix.lower() in (".gz", ".bz2", ".xz")
                path = file.path.with_suffix("") if is_marked else file.path
                return [File(path, self._read(module.open(BytesIO(content))), file.archived)]
        if content.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(BytesIO(content))
            _check_size(self._bytes + sum(entry.file_size for entry in archive.infolist()))
            if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
                return None  # a workbook
            return (
                File(_path(entry.filename), self._read(archive.open(entry)), archived=True)
                for entry in archive.infolist()
                if not entry.is_dir()
            )
        if content[257:263] in (b"ustar\0", b"ustar "):
            return self._tar_members(content)
        return None

    def _tar_members(self, content: bytes) -> Iterator[File]:
        with tarfile.open(fileobj=BytesIO(content)) as archive:
            for entry in archive:
                if entry.isfile() and (stream := archive.extractfile(entry)):
                    yield File(_path(entry.name), self._read(stream), archived=True)

    def _read(self, stream: IO[bytes] | BufferedIOBase) -> bytes:
        buffer = BytesIO()
        while chunk := stream.read(CHUNK):
            self._bytes += buffer.write(chunk)
            _check_size(self._bytes)
        return buffer.getvalue()


def _check_size(unpacked: int) -> None:
    if unpacked > limits.UNPACKED_BYTES:
        limit = limits.UNPACKED_BYTES >> 20
        raise InputError(f"Unpacked, the files pass the limit of {limit:,} MiB.", "files")


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/") or "upload")
