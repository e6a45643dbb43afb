"""Compiles each source that /mounted/wanted.json lists. It runs in the browser's Python."""

import json
import py_compile
from pathlib import Path

WORK = Path("/mounted")

for source, name in json.loads((WORK / "wanted.json").read_text()).items():
    py_compile.compile(
        str(WORK / source),
        str(WORK / f"{source}c"),
        name,
        doraise=True,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
