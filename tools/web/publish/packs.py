"""The files that the worker downloads. We gzip them, since not every host would.

A pack is a JSON object of paths and sizes, a zero byte, and then each file's bytes in that order.
"""

import gzip
import hashlib
import json

from seac.tools.web.publish.folders import OUTPUT, Files

FOLDER = "python"


def pack(files: Files) -> bytes:
    sizes = {path: len(content) for path, content in files.items()}
    return b"".join([json.dumps(sizes).encode(), b"\0", *files.values()])


def write_download(stem: str, content: bytes, *, gzipped: bool = True) -> str:
    """Returns the file's name, which changes with its content, so that no cache goes stale."""
    suffix = "bin" if gzipped else "wasm"
    name = f"{FOLDER}/{stem}-{hashlib.sha256(content).hexdigest()[:12]}.{suffix}"
    if not (OUTPUT / name).exists():
        (OUTPUT / FOLDER).mkdir(parents=True, exist_ok=True)
        (OUTPUT / name).write_bytes(gzip.compress(content, 6, mtime=0) if gzipped else content)
    return name


def write_manifest(interpreter: Files, packs: dict[str, Files], usual: Files, rare: Files) -> None:
    """Write the downloads and their list, and remove those of earlier builds.

    The `usual` modules of the machine's code are downloaded at the start, and the `rare` on demand.
    """
    roles = {role: write_download(role, content) for role, content in interpreter.items()}
    pack_names = [write_download(stem, pack(files)) for stem, files in packs.items()]
    usual_name = write_download("machine", pack(usual))
    rare_names = {key: write_download("model", code, gzipped=False) for key, code in rare.items()}
    at_start = [*roles.values(), *pack_names, usual_name]
    manifest = {
        **roles,
        "packs": pack_names,
        "usualModules": usual_name,
        "rareModules": rare_names,
        "bytesAtStart": sum((OUTPUT / name).stat().st_size for name in at_start),
    }
    (OUTPUT / "manifest.json").write_text(json.dumps(manifest, indent=1))
    for path in (OUTPUT / FOLDER).iterdir():
        if f"{FOLDER}/{path.name}" not in (*at_start, *rare_names.values()):
            path.unlink()
