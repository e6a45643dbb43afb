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


def write_download(stem: str, content: bytes) -> str:
    """Returns the file's name, which changes with its content, so that no cache goes stale."""
    name = f"{FOLDER}/{stem}-{hashlib.sha256(content).hexdigest()[:12]}.bin"
    path = OUTPUT / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content, compresslevel=6, mtime=0))
    return name


def write_manifest(single: dict[str, bytes], packs: dict[str, Files]) -> None:
    """Write the downloads and their list, and remove those of earlier builds."""
    names = {role: write_download(role, content) for role, content in single.items()}
    pack_names = [write_download(stem, pack(files)) for stem, files in packs.items()]
    sizes = {name: (OUTPUT / name).stat().st_size for name in (*names.values(), *pack_names)}
    manifest = {**names, "packs": pack_names, "sizes": sizes}
    (OUTPUT / "manifest.json").write_text(json.dumps(manifest, indent=1))
    for path in (OUTPUT / FOLDER).iterdir():
        if f"{FOLDER}/{path.name}" not in sizes:
            path.unlink()
