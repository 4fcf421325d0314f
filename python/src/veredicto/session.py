from __future__ import annotations

import dataclasses
import os
import tempfile
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from .candidates import Candidate, as_candidate
from .channel import Channel
from .command import Command, find_command
from .errors import VeredictoError
from .options import CheckOptions, VerifyOptions, flags_of
from .results import CheckResult, Outcome, Result, Step, VerifyResult
from .stream import StreamEnded


class Session:
    """A project that stays warm between candidates. Nothing is written to it.

    `check` and `verify` each start their command when first called, and that takes the disk as its baseline unless
    `base` or `baseline` names another. Calls from several threads take turns.
    """

    def __init__(
        self,
        project: str | os.PathLike[str] = ".",
        options: CheckOptions | None = None,
        *,
        typescript: str | os.PathLike[str] | None = None,
        base: str | None = None,
        baseline: str | os.PathLike[str] | None = None,
        command: Command | None = None,
    ) -> None:
        """`project` is a tsconfig, or the folder in which the command would be run."""
        path = Path(project).absolute()
        if not path.exists():
            raise VeredictoError(f"{path} does not exist: pass a project's folder, or its tsconfig")
        self._folder = path if path.is_dir() else path.parent
        self._command = find_command(command, self._folder)
        shared = {
            "--project": None if path.is_dir() else path,
            "--typescript": typescript and Path(typescript).absolute(),
            "--base": base,
            "--baseline": baseline and Path(baseline).absolute(),
        }
        self._shared_flags = [f"{flag}={value}" for flag, value in shared.items() if value is not None]
        options = options or CheckOptions()
        self._checks = self._channel("check", options)
        self._verdict_flags = flags_of(options.deciding_the_verdict())
        self._verifies: Channel | None = None
        self._verify_options: VerifyOptions | None = None
        self._scratch = tempfile.TemporaryDirectory(prefix="veredicto-python-")
        self._turn = threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def check(self, candidate: str | Candidate, *, parent: Result | None = None) -> CheckResult:
        """Type-checks a candidate, such as a model's raw reply, on top of the candidate of `parent`."""
        return self.check_all([candidate], parent=parent)[0]

    def check_all(self, candidates: Iterable[str | Candidate], *, parent: Result | None = None) -> list[CheckResult]:
        """Type-checks each candidate on its own, on as many workers as the session has."""
        if isinstance(candidates, str):
            raise TypeError("check_all takes a list of candidates: use check for one")
        steps = [_step(candidate, parent) for candidate in candidates]
        with self._turn:
            self._require_open()
            answers = self._checks.ask(steps)
        return [
            CheckResult(Outcome.NOT_JUDGED, str(answer), {}, step)
            if isinstance(answer, StreamEnded)
            else CheckResult.from_json(answer, step)
            for step, answer in zip(steps, answers, strict=True)
        ]

    def verify(
        self, candidate: str | Candidate, options: VerifyOptions | None = None, *, parent: Result | None = None
    ) -> VerifyResult:
        """Type-checks a candidate, and runs the tests on it in a scratch copy. This runs its code.

        The command stays warm for as long as `options` are equal.
        """
        step = _step(candidate, parent)
        with self._turn:
            [answer] = self._verify_channel(options or VerifyOptions()).ask([step])
        if isinstance(answer, StreamEnded):
            return VerifyResult(Outcome.NOT_JUDGED, str(answer), {}, step)
        return VerifyResult.from_json(answer, step)

    def close(self) -> None:
        """Ends the commands. A call that another thread is waiting for comes back as not judged."""
        self._is_closed = True
        self._checks.close()
        if self._verifies:
            self._verifies.close()
        self._scratch.cleanup()

    def _require_open(self) -> None:
        if self._is_closed:
            raise VeredictoError("the session is closed")

    def _channel(self, name: str, options: CheckOptions | VerifyOptions, *more_flags: str) -> Channel:
        return Channel([*self._command, name, *self._shared_flags, *more_flags, *flags_of(options)], self._folder)

    def _verify_channel(self, options: VerifyOptions) -> Channel:
        self._require_open()
        options = dataclasses.replace(
            options, must_pass=_frozen(options.must_pass), extra_flags=_frozen(options.extra_flags)
        )
        if self._verifies is None or options != self._verify_options:
            if self._verifies:
                self._verifies.close()
            self._verify_options = None
            self._verifies = self._channel("verify", self._with_test_patch_in_file(options), *self._verdict_flags)
            self._verify_options = options
        # `close` may have looked for a channel before this one was made.
        self._require_open()
        return self._verifies

    def _with_test_patch_in_file(self, options: VerifyOptions) -> VerifyOptions:
        if not options.test_patch:
            return dataclasses.replace(options, test_patch=None)
        file = Path(self._scratch.name, "tests.diff")
        file.write_bytes(options.test_patch.encode(errors="replace"))
        return dataclasses.replace(options, test_patch=str(file))


def _step(candidate: str | Candidate, parent: Result | None) -> Step:
    return Step(as_candidate(candidate), None if parent is None else parent.step)


def _frozen(words: Sequence[str]) -> Sequence[str]:
    """A list that the caller changes later must not look equal to the one that the command was started with."""
    return words if isinstance(words, str) else tuple(words)
