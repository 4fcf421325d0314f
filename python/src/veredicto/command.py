"""Finds the `veredicto` command, which is an npm package of its own."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .errors import VeredictoError

Command = str | os.PathLike[str] | Sequence[str]


def find_command(given: Command | None, folder: Path) -> list[str]:
    """`given`, or `$VEREDICTO_COMMAND`, or the one that is installed at or above `folder`, or that on the PATH."""
    if given is None:
        given = os.environ.get("VEREDICTO_COMMAND") or _installed(folder)
    program, *arguments = [os.fspath(given)] if isinstance(given, str | os.PathLike) else given
    # The command runs in the project's folder, where a relative path would mean something else.
    return [os.path.abspath(shutil.which(program) or program), *arguments]


def _installed(folder: Path) -> str:
    local = [str(above / "node_modules" / ".bin") for above in [folder, *folder.parents]]
    found = shutil.which("veredicto", path=os.pathsep.join([*local, *os.get_exec_path()]))
    if found is None:
        raise VeredictoError(
            f"the veredicto command is neither installed for {folder} nor on the PATH: "
            "install the npm package, or set VEREDICTO_COMMAND to its bin/veredicto"
        )
    return found
