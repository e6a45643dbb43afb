"""The error that users are meant to read. It is here so that a bad model can raise it too."""


class SeacError(Exception):
    """A bad call or file. The message names the cause; the command line prints it and exits 2."""
