"""Files, in a folder or wherever else fsspec reaches."""

import os
from collections.abc import Mapping
from contextlib import suppress

import fsspec


class StoreError(Exception):
    pass


class Store:
    """Folders are written once, and read only after a row names them."""

    def __init__(self, url: str) -> None:
        self._files, self._root = fsspec.url_to_fs(url, use_listings_cache=False)
        self._is_local = "file" in self._files.protocol

    def write(self, folder: str, files: Mapping[str, bytes]) -> None:
        try:
            if self._is_local:
                self._files.makedirs(f"{self._root}/{folder}", exist_ok=True)
            for name, content in files.items():
                with self._files.open(f"{self._root}/{folder}/{name}", "wb") as file:
                    file.write(content)
                    if self._is_local:  # on disk before the row that names it is
                        file.flush()
                        os.fsync(file.fileno())
        except Exception as error:  # each file system has errors of its own
            raise StoreError(f"The file store refused a write: {error}") from error

    def read(self, folder: str, name: str) -> bytes:
        try:
            content: bytes = self._files.cat_file(f"{self._root}/{folder}/{name}")
        except Exception as error:
            raise StoreError(
                f"The file store could not give {folder}/{name} ({type(error).__name__}). "
                "The API and every worker need the same EBBING_STORE_URL."
            ) from error
        return content

    def read_all(self, folder: str) -> dict[str, bytes]:
        names = [path.rpartition("/")[2] for path in self._files.find(f"{self._root}/{folder}")]
        return {name: self.read(folder, name) for name in names}

    def remove(self, folder: str) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            self._files.rm(f"{self._root}/{folder}", recursive=True)
