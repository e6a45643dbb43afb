from concurrent.futures import ThreadPoolExecutor

import pytest
from vectors import FOLDER

from seac.sim.netlist import cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SEAC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_an_entry_is_built_once_for_each_key():
    assert cache.cached("kind", b"a", lambda: b"first") == b"first"
    assert cache.cached("kind", b"a", lambda: b"second") == b"first"
    assert cache.cached("kind", b"b", lambda: b"third") == b"third"


@pytest.mark.parametrize("spoil", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-1] + b"!"])
def test_a_damaged_entry_is_built_again(folder, spoil):
    cache.cached("kind", b"a", lambda: b"old")
    (entry,) = folder.glob("kind/*")
    entry.write_bytes(spoil(entry.read_bytes()))
    assert cache.cached("kind", b"a", lambda: b"new") == b"new"
    assert cache.fetch("kind", b"a") == b"new"


def test_one_entry_cannot_pass_for_another(folder):
    cache.cached("kind", b"a", lambda: b"A")
    cache.cached("kind", b"b", lambda: b"B")
    first, second = folder.glob("kind/*")
    first.write_bytes(second.read_bytes())
    assert {cache.fetch("kind", b"a"), cache.fetch("kind", b"b")} in ({None, b"A"}, {None, b"B"})


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("a file where the folder should be")
    assert cache.cached("kind", b"a", lambda: b"built") == b"built"


def test_the_oldest_entries_make_way(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES_OF_A_KIND", 3)
    for number in range(9):
        cache.cached("kind", bytes([number]), lambda: b"x")
    assert len(list(folder.glob("kind/*"))) == 3


def test_processes_that_fill_it_at_once_agree(seac, folder):
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda _: seac("run", FOLDER / "add-fastest.img", "--json"), range(3))
    assert len({run.stdout for run in runs}) == 1
    assert sorted(path.parent.name for path in folder.glob("*/*")) == ["circuits", "objects"]
