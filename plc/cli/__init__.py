"""The `plc` command. Each command imports what it needs when it runs, so that `plc --help` is quick."""

from __future__ import annotations

import gc
import sys

from plc.support.numpy_threads import keep_numpy_to_one_thread
from plc.support.quick_imports import methods_deferred


@methods_deferred()
def main() -> None:
    gc.set_threshold(20_000)  # importing makes many objects and frees few
    keep_numpy_to_one_thread()
    from plc.cli.streams import abandon_output, prepare_streams, print_error
    from plc.model.diagnostics import PlcError

    prepare_streams()
    try:
        from plc.cli.commands import app_for

        app_for(sys.argv[1:])(prog_name="plc")
    except PlcError as error:
        print_error(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        abandon_output()
        sys.exit(1)
