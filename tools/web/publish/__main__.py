import argparse
import shutil
import subprocess

from seac.tools.web.publish import python_files
from seac.tools.web.publish.folders import OUTPUT, PYODIDE, SOURCE
from seac.tools.web.publish.packs import write_manifest


def write_pages() -> None:
    shutil.copytree(SOURCE / "public", OUTPUT, dirs_exist_ok=True)
    for stale in OUTPUT.glob("*-*.*s"):
        stale.unlink()
    subprocess.run(["node", "scripts/bundle.mjs", str(OUTPUT)], cwd=SOURCE, check=True)


def write_python() -> None:
    write_manifest(
        {
            "runtime": (PYODIDE / "pyodide.asm.mjs").read_bytes(),
            "interpreter": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
            "standardLibrary": python_files.standard_library(),
        },
        {"libraries": python_files.libraries(), "seac": python_files.package()},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the site in build/site.")
    parser.add_argument("--no-report", action="store_true", help="leave the report as it is")
    parser.parse_args()
    write_pages()
    write_python()
    print(f"The site is in {OUTPUT}")


if __name__ == "__main__":
    main()
