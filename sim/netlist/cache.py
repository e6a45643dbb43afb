"""A disk cache whose faults cost time and nothing else."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

MAX_ENTRIES_OF_A_KIND = 200
_SEAL_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("SEAC_CACHE_DIR") or user_cache_path("seac"))


def fetch(kind: str, key: bytes) -> bytes | None:
    """The entry stored under `key`, if it is there and whole."""
    path = _entry_path(kind, key)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    seal, payload = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
    return payload if seal == _seal(path, payload) else None


def cached(kind: str, key: bytes, build: Callable[[], bytes]) -> bytes:
    """`build()`, or what it gave before. `key` must cover everything that the result depends on."""
    payload = fetch(kind, key)
    if payload is None:
        payload = build()
        with suppress(OSError):
            _store(_entry_path(kind, key), payload)
    return payload


def _entry_path(kind: str, key: bytes) -> Path:
    return cache_folder() / kind / f"{hashlib.sha256(key).hexdigest()}.entry"


def _seal(path: Path, payload: bytes) -> bytes:
    """Covers the name too, so that one entry cannot pass for another."""
    return hashlib.sha256(path.name.encode() + payload).digest()


def _store(path: Path, payload: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # An entry cut short, or written by two processes at once, fails its seal and is built again.
    path.write_bytes(_seal(path, payload) + payload)
    by_age = sorted(path.parent.glob("*.entry"), key=lambda entry: entry.stat().st_mtime)
    for entry in by_age[:-MAX_ENTRIES_OF_A_KIND]:
        entry.unlink()
