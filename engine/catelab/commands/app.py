"""catelab app"""

from __future__ import annotations

import os
import runpy
import socket
import sys
from argparse import Namespace

from catelab.errors import InputError
from catelab.home import app_folder
from catelab.project.library import OPENED_PROJECT
from catelab.project.project import Project

LOOPBACK = "127.0.0.1"
_PRIVATE = (f"--server.address={LOOPBACK}", "--browser.gatherUsageStats=false", "--server.showEmailPrompt=false")


def run(options: Namespace) -> None:
    if options.project:
        os.environ[OPENED_PROJECT] = str(Project.open(options.project).folder)
    port = [] if options.port is None else [f"--server.port={_free(options.port)}"]
    # In this very process, so that whatever ends the command ends the server.
    sys.argv = ["streamlit", "run", str(app_folder() / "app.py"), *_PRIVATE, *port]
    runpy.run_module("streamlit", run_name="__main__")


def _free(port: int) -> int:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except (OSError, OverflowError) as error:
        cause = "taken or reserved" if isinstance(error, OSError) else "not from 0 to 65535"
        raise InputError(f"Port {port} can't be used: it is {cause}. Give another --port, or leave it out.") from error
    return port
