"""The browser's file system: the standard library, other libraries, and our own package."""

import hashlib
import io
import json
import re
import subprocess
import sys
from importlib.metadata import version
from zipfile import ZipFile, ZipInfo

from seac.tools.web.publish.bytecode import compiled
from seac.tools.web.publish.folders import PYODIDE, ROOT, SOURCE, WORK, Files, read_files

PREFIX = "/python/"

_UNUSED_STANDARD = re.compile(
    r"(_pyrepl|curses|dbm|pydoc_data|sqlite3|tkinter|unittest|wsgiref|xml|xmlrpc|multiprocessing)/"
    r"|(_pydecimal|_pydatetime|_pyio|pydoc|pdb|doctest|imaplib|mailbox|smtplib|ftplib)\.py"
)
_UNUSED_IN_LIBRARIES = re.compile(
    r".*/(tests|include|lib/pkgconfig|_examples)/|bin/|.*\.(pyi|pxd|a|h|c)$|.*_tests\..*\.so$"
    r"|numpy/(f2py|fft|polynomial|testing|distutils|_pyinstaller)/|.*/lapack_lite\."
    r"|.*\.dist-info/(?!METADATA)"
)
_UNUSED_OF_OURS = re.compile(r"tools/(cli|fpga|panel|web/publish)/|(hdl/boards|sim/board)/")


def standard_library() -> bytes:
    """Pyodide's zip file, compiled, and with its members stored so that they load faster."""
    with ZipFile(PYODIDE / "python_stdlib.zip") as original:
        files = {name: original.read(name) for name in original.namelist()}
    archive = io.BytesIO()
    with ZipFile(archive, "w") as result:
        for name, content in compiled(_without(_UNUSED_STANDARD, files)).items():
            result.writestr(ZipInfo(name), content)
    return archive.getvalue()


def libraries() -> Files:
    return compiled(_installed(_without(_UNUSED_IN_LIBRARIES, downloaded_libraries())))


def package() -> Files:
    """The sources go too, since cache keys are made from them."""
    files = {
        f"{top}/{path}": content
        for top in ("hdl", "sim", "firmware", "tools")
        for path, content in read_files(ROOT / top).items()
    }
    sources = _installed(_without(_UNUSED_OF_OURS, files), "seac/")
    tag = "".join(_python_version().split("."))
    return sources | {
        re.sub(r"([^/]*)\.pyc$", rf"__pycache__/\1.cpython-{tag}.pyc", path): content
        for path, content in compiled(sources).items()
    }


def downloaded_libraries() -> Files:
    lines = (SOURCE / "requirements.txt").read_text().splitlines()
    names = [line for line in lines if line and not line.startswith("#")]
    arguments = [
        *(name if "==" in name else f"{name}=={version(name)}" for name in names),
        f"--platform=pyemscripten_{_interpreter()['abi_version']}_wasm32",
        f"--python-version={_python_version()}",
        *("--only-binary=:all:", "--no-deps", "--no-compile", "--quiet"),
        "--ignore-requires-python",  # pip would compare it with this Python, not the browser's
    ]
    folder = WORK / f"libraries-{hashlib.sha256(repr(arguments).encode()).hexdigest()[:12]}"
    if not folder.exists():
        pip = [sys.executable, "-m", "pip", "install", f"--target={folder}"]
        subprocess.run([*pip, *arguments], check=True)
    return read_files(folder)


def _interpreter() -> dict[str, str]:
    info: dict[str, str] = json.loads((PYODIDE / "pyodide-lock.json").read_text())["info"]
    return info


def _python_version() -> str:
    return _interpreter()["python"].rpartition(".")[0]


def _without(unused: re.Pattern[str], files: Files) -> Files:
    return {path: content for path, content in files.items() if not unused.match(path)}


def _installed(files: Files, folder: str = "") -> Files:
    return {PREFIX + folder + path: content for path, content in files.items()}
