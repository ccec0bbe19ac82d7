"""Checked downloads of the catalogue's files, from their publishers or from a mirror."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

import httpx
import pooch

from ebbing_engine.errors import InputError

RAW = "https://raw.githubusercontent.com"
CONVE = f"{RAW}/TimDettmers/ConvE/f3c0eb286025410fa5b4c04696c918264163d0ca"
KG_BERT = f"{RAW}/yao8839836/kg-bert/0b8f625108efcb9b43603b6840f2548ff3d3c973/data"
# The start of a file's path in a mirror, and what it is in the publisher's address.
PUBLISHERS = {
    "icews05-15/": f"{RAW}/mniepert/mmkb/dc1c89cac110ddbb9944d6ed5ab2b3c2339d320c"
    "/TemporalKGs/icews05-15/",
    "fb15k-237/FB15k": f"{CONVE}/FB15k",
    "wn18rr/WN18RR": f"{CONVE}/WN18RR",
    "fb15k-237/entity": f"{KG_BERT}/FB15k-237/entity",
    "wn18rr/entity": f"{KG_BERT}/WN18RR/entity",
    "lkge/": f"{RAW}/seukgcode/FastKGE/777b3d88f2adf3a47cc773072e1fc53aba558f38/data/",
}
CHECKSUMS = dict(
    map(str.split, files("ebbing_engine.data").joinpath("checksums.txt").read_text().splitlines())
)
CHUNK = 1 << 20

pooch.get_logger().setLevel("WARNING")  # it would log each address, with any password in it


@dataclass(frozen=True)
class Downloader:
    """Fetches into `cache`. `mirror` is a folder or URL; `report` hears (path, bytes so far)."""

    cache: Path
    mirror: str | None = None
    report: Callable[[str, int], None] = lambda path, received: None

    def address(self, path: str) -> str:
        if self.mirror:
            return f"{self.mirror.removeprefix('file://').rstrip('/')}/{path}"
        start = next(start for start in PUBLISHERS if path.startswith(start))
        return PUBLISHERS[start] + path.removeprefix(start)

    def fetch(self, path: str) -> Path:
        address, target = self.address(path), self.cache / path
        try:
            pooch.retrieve(
                address,
                CHECKSUMS[path],
                fname=target.name,
                path=target.parent,
                downloader=partial(self._copy, path),
            )
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            advice = (
                "Check that EBBING_MIRROR holds this file."
                if self.mirror
                else "Check the network, or set EBBING_MIRROR to a folder or URL with the files."
            )
            cause = str(error).partition("\n")[0]
            raise InputError(f"Could not fetch {path}: {cause}. {advice}") from error
        except ValueError as error:
            source = "EBBING_MIRROR" if self.mirror else address
            raise InputError(
                f"{path} from {source} has the wrong checksum and was discarded. Try again, or "
                "set EBBING_MIRROR to a folder or URL with an intact copy."
            ) from error
        return target

    def _copy(self, path: str, address: str, output: str, _pooch: object) -> None:
        with Path(output).open("wb") as file:
            for chunk in _chunks(address):
                file.write(chunk)
                self.report(path, file.tell())


def _chunks(address: str) -> Iterator[bytes]:
    if address.startswith(("http://", "https://")):
        with httpx.stream("GET", address, follow_redirects=True, timeout=30) as response:
            if response.is_error:  # httpx's own message would quote a mirror's password
                raise OSError(f"the server answered {response.status_code}")
            yield from response.iter_bytes(CHUNK)
    else:
        with Path(address).expanduser().open("rb") as file:
            yield from iter(partial(file.read, CHUNK), b"")
