import argparse
import shutil
import subprocess

from seac.tools.web.publish import python_files
from seac.tools.web.publish.engines import engines
from seac.tools.web.publish.folders import OUTPUT, PYODIDE, SOURCE
from seac.tools.web.publish.licences import write_licences
from seac.tools.web.publish.packs import write_manifest
from seac.tools.web.publish.report import write_report


def write_pages() -> None:
    shutil.copytree(SOURCE / "public", OUTPUT, dirs_exist_ok=True)
    for stale in OUTPUT.glob("*-*.*s"):
        stale.unlink()
    subprocess.run(["node", "scripts/bundle.mjs", str(OUTPUT)], cwd=SOURCE, check=True)


def write_python(every_model: bool) -> None:
    usual, *others = built = engines(every_model)
    cache = {f"/cache/{path}": entry for engine in built for path, entry in engine.cache.items()}
    write_manifest(
        {
            "runtime": (PYODIDE / "pyodide.asm.mjs").read_bytes(),
            "interpreter": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
            "standardLibrary": python_files.standard_library(),
        },
        {"libraries": python_files.libraries(), "seac": python_files.package(), "cache": cache},
        usual.modules,
        {key: code for engine in others for key, code in engine.modules.items()},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the site in build/site.")
    parser.add_argument("--draft", action="store_true", help="skip the report and other models")
    draft = parser.parse_args().draft
    write_pages()
    write_python(every_model=not draft)
    write_licences(python_files.downloaded_libraries())
    if not draft:
        write_report()
    print(f"The site is in {OUTPUT}")


if __name__ == "__main__":
    main()
