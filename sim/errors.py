"""The error that users are meant to read."""

from importlib.util import find_spec

from seac.hdl.errors import SeacError

__all__ = ["SeacError", "require_extra"]


def require_extra(extra: str, *modules: str) -> None:
    """Explain how to install an extra if one of its modules is absent."""
    for module in modules:
        if find_spec(module) is None:
            raise SeacError(
                f"this needs {module}, from the '{extra}' extra: "
                f"run pip install '.[{extra}]' in the project's folder"
            )
