"""The entry point: turns errors into messages and exit codes.

Its own imports are light, so that an early Ctrl-C already falls inside `main`.
"""

import gc
import os
import sys

from seac.sim.errors import SeacError
from seac.tools.cli.exit_codes import EXIT_BAD_CALL, EXIT_INTERRUPTED
from seac.tools.cli.signals import prepare_signals


def main() -> None:
    # Start-up is most of a short command. Imports and netlists make many objects and little
    # garbage, and nothing here needs numpy's pool of threads.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    code: int | str | None = EXIT_BAD_CALL
    try:
        code = _run_command()
    except KeyboardInterrupt:
        code = EXIT_INTERRUPTED
    except SeacError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        pass
    except OSError as error:
        print(f"{error.filename or 'seac'}: {error.strerror or error}", file=sys.stderr)
    if code == EXIT_INTERRUPTED:
        os._exit(code)  # Python would wait for a job that is compiling, or is a player's own loop
    gc.freeze()  # spares a last collection as Python exits
    sys.exit(code)


def _run_command() -> int | str | None:
    prepare_signals()
    from seac.tools.cli.streams import check_output_stream, prepare_streams

    prepare_streams()
    from seac.tools.cli.app import build_app

    code: int | str | None = 0
    try:
        build_app(sys.argv[1] if sys.argv[1:] else None)(prog_name="seac")
    except SystemExit as ending:
        code = ending.code
    finally:
        sys.stdout.flush()
    check_output_stream()
    return code
