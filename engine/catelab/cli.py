"""The `catelab` command. Results go to standard output; progress, warnings and errors to standard error."""

from __future__ import annotations

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from catelab.commands.grammar import parse
from catelab.disk import cause_of
from catelab.errors import InputError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _collect_less()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        command, options = parse(list(sys.argv[1:] if argv is None else argv))
        import_module(f"catelab.commands.{command}").run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except InputError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("There is not enough memory. Use less text, fewer --dimensions or a higher --min-count.")
    except OSError as error:
        _drop_output()
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and not error.filename):  # as Windows has it
            return PIPE_CLOSED
        return _refuse(f"Could not use {error.filename or 'a file or the output'}. {cause_of(error)}")
    return 0


def _collect_less() -> None:
    """Imports and vocabularies make many lasting objects, which Python would search for cycles time and again."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # and once more as it exits


def _refuse(message: str) -> int:
    print(f"catelab: {message}", file=sys.stderr)
    return BAD_INPUT


def _drop_output() -> None:
    """Python flushes standard output once more as it exits, and would complain again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
