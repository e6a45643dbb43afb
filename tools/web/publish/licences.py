"""The licences of all that the site hands to its visitors."""

import json

from seac.tools.web.publish.folders import OUTPUT, ROOT, SOURCE, Files, read_files


def write_licences(libraries: Files) -> None:
    """`libraries` are the files of the Python libraries, as they were installed."""
    texts = {"SEAC": (ROOT / "LICENSE").read_bytes()}
    texts |= {path: text for path, text in libraries.items() if "-info/licen" in path.lower()}
    lock = json.loads((SOURCE / "package-lock.json").read_bytes())
    for folder, facts in lock["packages"].items():
        if folder and not facts.get("dev"):
            name = f"{folder.removeprefix('node_modules/')} {facts['version']}, {facts['license']}"
            texts[name] = b"".join(read_files(SOURCE / folder, "LICENSE*").values())
    parts = (b"==== %b\n\n%b\n" % (name.encode(), text) for name, text in texts.items())
    (OUTPUT / "licences.txt").write_bytes(b"\n".join(parts))
