import errno
import gzip
import re
import sys
import tracemalloc

import pytest
from traces import read_changes
from vcd.reader import TokenKind, tokenize

from seac.sim.engines import create_machine
from seac.sim.errors import SeacError
from seac.sim.netlist.wasm import compile_wasm
from seac.tools.game import build_game
from seac.tools.waveform import Window, changes, record_waveform, vcd_file, wave_file

GAME = build_game()
needs_fst = pytest.mark.skipif(sys.platform != "linux", reason="FST is written on Linux only")


def record(path, pulses=3000, window=None, **options):
    with record_waveform(path, window, assembly=GAME.assembly, **options) as waveform:
        waveform.run(create_machine(GAME.image(0)), max_cycles=pulses)
    return waveform


def test_gz_is_the_same_text_compressed(vcd, tmp_path):
    record(vcd, 30_000)
    packed = tmp_path / "RUN.VCD.GZ"
    assert record(packed, 30_000).layout == tmp_path / "RUN.gtkw"
    assert gzip.decompress(packed.read_bytes()) == vcd.read_bytes()


@needs_fst
@pytest.mark.parametrize("strict", [False, True])
def test_fst_holds_the_same_changes(vcd, monkeypatch, strict):
    monkeypatch.setattr(wave_file, "_LONGEST_BLOCK", 1000)
    fst, window = vcd.with_suffix(".fst"), Window(from_cycle=100)
    for path in (vcd, fst):
        record(path, 2500, window, signals=["*"], strict=strict)
    assert read_changes(fst) == read_changes(vcd)
    assert fst.read_bytes()[:1] == b"\0"
    assert sorted(path.suffix for path in vcd.parent.iterdir()) == [".fst", ".gtkw", ".vcd"]


@pytest.mark.parametrize("name", ["a.vcd.gz", pytest.param("a.fst", marks=needs_fst)])
def test_a_compressed_file_keeps_to_its_limit(tmp_path, name):
    waveform = record(tmp_path / name, 300_000, signals=["hdl"], megabytes=0.15)
    assert waveform.capped
    assert 120_000 < (tmp_path / name).stat().st_size <= 150_000
    assert len(waveform.cycles) > 2000


@pytest.mark.parametrize("name", ["a.fst.gz", "a.vcd.zst", "a.lxt2", "a.ghw"])
def test_the_name_of_another_format_is_refused(tmp_path, name):
    with pytest.raises(SeacError, match="ends in"):
        record(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("platform", "cause"), [("win32", "Linux only"), ("linux", "'fst' extra")])
def test_fst_is_refused_where_it_cannot_be_written(tmp_path, monkeypatch, platform, cause):
    with monkeypatch.context() as patch, pytest.raises(SeacError, match=cause):
        patch.setattr(sys, "platform", platform)
        patch.setitem(sys.modules, "pylibfst", None)
        record(tmp_path / "a.fst")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("strict", [False, True])
def test_pyvcd_reads_it_and_a_strict_file_has_no_strings(vcd, strict):
    record(vcd, 500, signals=["*"], strict=strict)
    with vcd.open("rb") as file:
        tokens = list(tokenize(file))
    types = {token.var.type_.value for token in tokens if token.kind == TokenKind.VAR}
    assert types == ({"wire"} if strict else {"wire", "string"})
    assert any(token.kind == TokenKind.CHANGE_STRING for token in tokens) != strict
    assert [t.time_change for t in tokens if t.kind == TokenKind.CHANGE_TIME] == [*range(501)]


def test_a_strict_file_has_each_text_as_a_vector_of_ascii(vcd, tmp_path):
    record(vcd)
    layout = record(tmp_path / "strict.vcd", strict=True).layout
    strict = read_changes(tmp_path / "strict.vcd")
    for name, texts in read_changes(vcd).items():
        if name.endswith(("label", "step", "word_read")):
            spelt = [
                (at, bits if isinstance(bits, int) else int(bits, 2)) for at, bits in strict[name]
            ]
            assert spelt == [(at, int.from_bytes(text.encode())) for at, text in texts]
    assert re.search(r"bus\.word_read\[95:0\]", layout.read_text())


def test_it_is_the_same_file_without_threads(vcd, tmp_path, monkeypatch):
    record(vcd, 30_000)
    monkeypatch.setattr(vcd_file, "_HAS_THREADS", False)
    record(tmp_path / "browser.vcd", 30_000)
    assert (tmp_path / "browser.vcd").read_bytes() == vcd.read_bytes()


def test_the_browsers_code_needs_nothing_but_memory():
    assert b"__stack_pointer" not in compile_wasm(changes.module_text(vcd_file.FUNCTIONS))


def test_a_full_disk_is_reported_and_keeps_the_old_file(vcd, monkeypatch):
    def store(self, text):
        if self._text_bytes > 100_000:
            raise OSError(errno.ENOSPC, "No space left on device")

    vcd.write_text("precious")
    monkeypatch.setattr(vcd_file.VcdFile, "_store", store)
    with pytest.raises(SeacError, match="No space left"):
        record(vcd, 100_000)
    assert [path.read_text() for path in vcd.parent.iterdir()] == ["precious"]


@pytest.mark.slow
def test_memory_stays_flat(vcd):
    peaks = []
    for pulses in (50_000, 50_000, 1_000_000):
        tracemalloc.start()
        record(vcd, pulses, Window(to_cycle=pulses), signals=["*"])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]
