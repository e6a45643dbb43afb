"""Where the build reads and writes."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SOURCE = ROOT / "site"
PYODIDE = SOURCE / "node_modules" / "pyodide"
OUTPUT = ROOT / "build" / "site"
WORK = ROOT / "build" / "site-work"  # what one build keeps for the next

Files = dict[str, bytes]  # contents, by path


def read_files(folder: Path, pattern: str = "**/*") -> Files:
    paths = sorted(path for path in folder.glob(pattern) if path.is_file())
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if "__pycache__" not in path.parts
    }
