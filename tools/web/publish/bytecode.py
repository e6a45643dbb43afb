"""Compiles Python for the browser ahead of time, which spares every visitor some seconds."""

import hashlib
import json
import subprocess

from seac.tools.web.publish.folders import PYODIDE, SOURCE, WORK, Files


def compiled(files: Files) -> Files:
    """`files`, with a `.pyc` in place of each `.py`."""
    folder = WORK / "bytecode"
    folder.mkdir(parents=True, exist_ok=True)
    interpreter = (PYODIDE / "package.json").read_bytes()
    stems = {
        path: hashlib.sha256(interpreter + path.encode() + content).hexdigest()
        for path, content in files.items()
        if path.endswith(".py")
    }
    wanted = {
        f"{stem}.py": path for path, stem in stems.items() if not (folder / f"{stem}.pyc").exists()
    }
    if wanted:
        for source, path in wanted.items():
            (folder / source).write_bytes(files[path])
        (folder / "wanted.json").write_text(json.dumps(wanted))
        command = ["node", "scripts/python.mjs", "scripts/byte_compile.py", str(folder)]
        subprocess.run(command, cwd=SOURCE, check=True)
    others = {path: content for path, content in files.items() if path not in stems}
    return others | {f"{path}c": (folder / f"{stems[path]}.pyc").read_bytes() for path in stems}
