"""catelab recover"""

from __future__ import annotations

from argparse import Namespace

from catelab.commands.console import tell
from catelab.project.project import Project


def run(options: Namespace) -> None:
    project = Project(options.project)
    if project.store.recover():
        tell(f'Recovered "{project.state.name}" from its good copy.')
    else:
        tell(f'"{project.state.name}" opens as it is, so nothing was changed.')
