"""The machine's circuit and code, for each model. They are kept until their sources change."""

import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import llvmlite

from seac.hdl.isa import MODELS, SEAC, Model
from seac.hdl.tube_model import TubeModel
from seac.sim.engines.hdl.browser import CollectingTarget
from seac.sim.engines.hdl.compiled import compiled_harness, use_target
from seac.sim.netlist.target import digest_of
from seac.tools.waveform import vcd_file
from seac.tools.web.publish.folders import ROOT, WORK, Files, read_files

_SOURCES = (
    *("hdl/*.py", "sim/netlist/*.py", "sim/engines/hdl/*.py"),
    *("tools/waveform/*.py", "tools/web/publish/engines.py"),
)
_USUAL = SEAC, False


class EngineFiles(NamedTuple):
    cache: Files  # as in the folder SEAC_CACHE_DIR
    modules: Files  # by key


def engines(every_model: bool) -> list[EngineFiles]:
    """SEAC's own comes first."""
    others = [(SEAC, True), *((model, False) for model in MODELS if model != SEAC)]
    variants = [_USUAL, *(others if every_model else [])]
    sources = [path for pattern in _SOURCES for path in ROOT.glob(pattern)]
    folder = WORK / "engines"
    folder.mkdir(parents=True, exist_ok=True)
    paths = {folder / digest_of(sources, llvmlite.__version__, each): each for each in variants}
    if missing := {path: variant for path, variant in paths.items() if not path.exists()}:
        print(f"Compiling the machine to WebAssembly ({len(missing)} to do)", flush=True)
        with ProcessPoolExecutor() as pool:
            builds = {path: pool.submit(_build, *variant) for path, variant in missing.items()}
            for path, build in builds.items():
                path.write_bytes(pickle.dumps(build.result()))
    return [pickle.loads(path.read_bytes()) for path in paths]


def _build(model: Model, fallible_tubes: bool) -> EngineFiles:
    """Do all that the site does with a machine, and keep what was made for it."""
    target = CollectingTarget()
    use_target(target)
    with TemporaryDirectory() as cache:
        os.environ["SEAC_CACHE_DIR"] = cache
        harness = compiled_harness(model, fallible_tubes)
        machine = harness.create_machine(model, TubeModel() if fallible_tubes else None)
        machine.peek(list(machine.signals))
        harness.design.specialize()
        if (model, fallible_tubes) == _USUAL:
            vcd_file.load_code()  # the same for every model
        return EngineFiles(read_files(Path(cache), "circuits/*"), target.modules)
