"""One running command, which reads a candidate a line and answers with a result a line."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from .errors import VeredictoError

# `verify` needs a moment to end its tests and remove its scratch copies.
_SECONDS_TO_END = 10
_KEPT_OF_STDERR = 2000
_EXIT_FOR_BAD_USAGE = 1


class StreamEnded(Exception):
    """The command was killed, or crashed."""


class Stream:
    def __init__(self, arguments: list[str], folder: Path) -> None:
        # A pipe that nobody reads would fill up and stop the command.
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                [*arguments, "--candidates", "-", "--format", "ndjson"],
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
            )
        except OSError as error:
            self._stderr.close()
            raise VeredictoError(f"cannot start {arguments[0]}: {error.strerror}") from error
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        # This also runs when the stream is collected, and when Python exits. If Python is killed, the input ends.
        self.close = weakref.finalize(self, _end, self._process, self._stderr, os.getpid())

    @property
    def is_running(self) -> bool:
        return self.close.alive and self._process.poll() is None

    def send(self, candidate: Mapping[str, Any]) -> None:
        # If the command has ended, `receive` says why.
        with contextlib.suppress(OSError, ValueError):
            self._input.write(json.dumps(candidate).encode() + b"\n")
            self._input.flush()

    def receive(self) -> dict[str, Any]:
        try:
            line = self._output.readline()
            if line.endswith(b"\n"):
                result: dict[str, Any] = json.loads(line)
                return result
            status = self._process.wait()
            self._stderr.seek(0)
            said = self._stderr.read()[-_KEPT_OF_STDERR:].decode(errors="replace").strip()
        except json.JSONDecodeError:
            raise VeredictoError(f"the command answered with something that is no result: {line[:200]!r}") from None
        except ValueError:
            raise StreamEnded("the session was closed") from None
        if status == _EXIT_FOR_BAD_USAGE:
            raise VeredictoError(said.removeprefix("veredicto: "))
        raise StreamEnded(f"the veredicto command ended with status {status}. {said}".strip())


def _end(process: subprocess.Popen[bytes], stderr: IO[bytes], owner: int) -> None:
    if os.getpid() != owner:
        return  # A forked copy of Python must not end its parent's command.
    assert process.stdin and process.stdout
    # The signal comes first: closing the input waits for any thread that is blocked in writing to it.
    process.terminate()
    with contextlib.suppress(OSError):
        process.stdin.close()
    try:
        process.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    process.stdout.close()
    stderr.close()
