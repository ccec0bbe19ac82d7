import functools
import hashlib
import http.server
import os
import threading

import pytest

from ebbing_engine.data import download
from ebbing_engine.data.catalogue import CATALOGUE
from ebbing_engine.data.download import Downloader
from ebbing_engine.data.profile import profile
from ebbing_engine.errors import InputError
from support.servers import free_port

PATH = "wn18rr/entity2text.txt"
MIRROR = os.environ.get("EBBING_TEST_MIRROR")


@pytest.fixture(params=["folder", "url"])
def mirror(request, tmp_path):
    folder = tmp_path / "mirror"
    (folder / "wn18rr").mkdir(parents=True)
    (folder / PATH).write_bytes(b"made up")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield (
            str(folder) if request.param == "folder" else f"http://127.0.0.1:{server.server_port}/"
        )
        server.shutdown()


def test_a_file_with_the_right_checksum_is_fetched_once(mirror, tmp_path, monkeypatch):
    monkeypatch.setitem(download.CHECKSUMS, PATH, hashlib.sha256(b"made up").hexdigest())
    heard = []
    downloader = Downloader(tmp_path / "cache", mirror, lambda *news: heard.append(news))
    assert downloader.fetch(PATH).read_bytes() == downloader.fetch(PATH).read_bytes() == b"made up"
    assert heard == [(PATH, 7)]


@pytest.mark.parametrize(
    ("path", "message"), [(PATH, "wrong checksum"), ("wn18rr/WN18RR.tar.gz", "EBBING_MIRROR holds")]
)
def test_a_wrong_or_missing_file_leaves_nothing(mirror, tmp_path, path, message):
    with pytest.raises(InputError, match=message):
        Downloader(tmp_path / "cache", mirror).fetch(path)
    assert not [file for file in (tmp_path / "cache").rglob("*") if file.is_file()]


def test_without_a_network_the_message_names_the_mirror(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "PUBLISHERS", {"": f"http://127.0.0.1:{free_port()}/"})
    with pytest.raises(InputError, match="Check the network, or set EBBING_MIRROR"):
        Downloader(tmp_path).fetch(PATH)


def test_every_file_has_a_checksum_and_an_address(tmp_path):
    paths = {path for entry in CATALOGUE.values() for path in entry.source.files}
    assert paths == set(download.CHECKSUMS)
    assert Downloader(tmp_path).address(PATH).endswith("/data/WN18RR/entity2text.txt")
    assert len({Downloader(tmp_path).address(path) for path in paths}) == len(paths)


@pytest.mark.skipif(not MIRROR, reason="set EBBING_TEST_MIRROR to check the public data")
@pytest.mark.parametrize(
    ("name", "field", "counts"),
    [
        ("icews-class-il", "facts", [8538, 6920, 7146, 11043, 7249, 8728]),
        ("icews-class-il", "entities", [1654, 1241, 1308, 1775, 1693, 1624]),
        ("icews-expansive", "facts", [25096, 24482, 23647, 24706, 20963, 25116]),
        ("icews-expansive", "entities", [3622, 3575, 3306, 3267, 3323, 3559]),
        ("fb15k237-relation", "train", [74632, 69243, 65968, 62272]),
        ("fb15k237-relation", "test", [4436, 6177, 4114, 5739]),
        ("fb15k237-random", "train", [68029, 68029, 68029, 68028]),
        ("wn18rr-relation", "relations", [3, 3, 3, 2]),
        ("lkge-entity", "facts", [46388, 72111, 73785, 70506, 47326]),
    ],
)
def test_the_public_benchmarks_have_their_published_counts(tmp_path, name, field, counts):
    entry = CATALOGUE[name]
    benchmark = entry.cut(entry.source.load(Downloader(tmp_path, MIRROR)))
    assert [getattr(task, field) for task in profile(benchmark)] == counts
    assert benchmark.entities.readable.is_unique
