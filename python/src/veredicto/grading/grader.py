"""Grades the predictions for one repository and commit, in one session."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..candidates import Candidate
from ..command import Command
from ..errors import VeredictoError
from ..options import VerifyOptions
from ..results import VerifyResult
from ..session import Session
from .checkouts import require_commit
from .records import Grade, Settings, Status, Task

# Vitest's way to print a test, which the benchmarks' lists of tests keep.
_FILE_BEFORE_NAME = re.compile(r"^(\S+\.[cm]?[jt]sx?) > ")


@dataclass(frozen=True)
class Group:
    """All that a process needs, on any machine that has the checkout."""

    checkout: Path
    commit: str
    tasks: list[Task]
    settings: Settings
    command: Command | None


class Grader:
    def __init__(self, group: Group) -> None:
        self._group = group
        self._session: Session | None = None
        self._is_stopped = False

    def grades(self) -> Iterator[Grade]:
        # Each instance has its own hidden tests, and the command stays warm while those are the same.
        tasks = sorted(self._group.tasks, key=lambda task: task.instance.id)
        try:
            for task in tasks:
                if not self._is_stopped:
                    yield self._grade(task)
        finally:
            self.stop()

    def stop(self) -> None:
        """May be called from another thread."""
        self._is_stopped = True
        if self._session:
            self._session.close()

    def _grade(self, task: Task) -> Grade:
        prediction, settings = task.prediction, self._group.settings
        blank = Grade(task.key(settings), task.instance.id, prediction.model, Status.NOT_JUDGED, "")
        if not (prediction.patch or "").strip():
            return replace(blank, status=Status.EMPTY_PATCH, reason="the prediction has no patch")
        wanted = {
            name: _FILE_BEFORE_NAME.sub(r"\1::", name) for names in task.instance.tests.values() for name in names
        }
        if not wanted:
            return replace(blank, reason="the instance names no test that has to pass")
        options = VerifyOptions(
            test_baseline=True,
            protect_tests=True,
            test_patch=task.instance.test_patch,
            must_pass=list(wanted.values()),
            skip_typecheck=settings.skip_typecheck,
            test_script=settings.test_script,
            timeout_ms=settings.timeout_ms,
        )
        try:
            candidate = Candidate(patch=prediction.patch, root=str(self._group.checkout))
            result = self._open_session().verify(candidate, options)
        except VeredictoError as error:
            return replace(blank, reason=str(error))
        unmet = set(wanted.values() if result.unmet is None else result.unmet)
        return replace(
            blank,
            status=_status(result),
            reason=result.check.reason or result.reason or "",
            applied=result.check.applied,
            new_type_errors=len(result.check.new_diagnostics),
            passed_tests=[name for name, sent in wanted.items() if sent not in unmet],
        )

    def _open_session(self) -> Session:
        if self._session is None:
            group = self._group
            require_commit(group.checkout, group.commit)
            project = group.checkout / group.settings.package
            self._session = Session(project, typescript=group.settings.typescript, command=group.command)
        if self._is_stopped:
            self._session.close()
        return self._session


def _status(result: VerifyResult) -> Status:
    """As in the benchmarks, only the named tests count. A type check alone never resolves an instance."""
    if not result.judged:
        return Status.NOT_JUDGED
    is_resolved = result.unmet == [] and bool(result.passed_tests)
    return Status.RESOLVED if is_resolved else Status.UNRESOLVED
