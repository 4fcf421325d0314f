"""What a session answers. `raw` is always the command's whole JSON, as docs/PROTOCOL.md describes it."""

from __future__ import annotations

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .candidates import Candidate

# Every other error, also one that a later release adds, is no fault of the candidate.
_FAULTS_OF_CANDIDATE = frozenset({"patch_failed", "invalid_path", "no_inputs", "too_large", "parent_failed"})


class Outcome(enum.Enum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_JUDGED = "not_judged"
    """The machinery failed or ran out of time. This says nothing about the candidate."""


@dataclass(frozen=True)
class Diagnostic:
    code: str
    file: str
    line: int | None
    column: int | None
    message: str

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Diagnostic:
        position = raw["position"] or {}
        return cls(raw["code"], raw["file"], position.get("line"), position.get("col"), raw["message"])


@dataclass(frozen=True)
class Gap:
    """A change that was not checked."""

    file: str
    reason: str
    message: str


@dataclass(frozen=True)
class TestId:
    __test__ = False  # pytest collects classes by this prefix.

    file: str
    name: str


@dataclass(frozen=True, eq=False)
class Step:
    """A candidate and its place in a search."""

    candidate: Candidate
    parent: Step | None = field(repr=False)


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    reason: str | None
    """Why it was not judged or did not apply. For `verify`, the summary."""
    raw: Mapping[str, Any] = field(repr=False)
    """Empty if the command ended before it answered."""
    step: Step = field(repr=False, compare=False)

    @property
    def passed(self) -> bool:
        return self.outcome is Outcome.PASSED

    @property
    def failed(self) -> bool:
        return self.outcome is Outcome.FAILED

    @property
    def judged(self) -> bool:
        return self.outcome is not Outcome.NOT_JUDGED

    @property
    def score(self) -> float | None:
        """1 or 0 as a reward, and `None` where there is nothing to learn from."""
        return float(self.passed) if self.judged else None

    def __bool__(self) -> bool:
        raise TypeError("a result has three outcomes: ask for .passed, .failed or .judged")


class CheckResult(Result):
    @classmethod
    def from_json(cls, raw: Mapping[str, Any], step: Step) -> CheckResult:
        error = raw.get("error")
        if error is None:
            return cls(Outcome.PASSED if raw["verdict"] == "pass" else Outcome.FAILED, None, raw, step)
        outcome = Outcome.FAILED if error["code"] in _FAULTS_OF_CANDIDATE else Outcome.NOT_JUDGED
        return cls(outcome, error["message"], raw, step)

    @property
    def applied(self) -> bool:
        """Whether the candidate was turned into files and checked."""
        return bool(self.raw) and "error" not in self.raw

    @property
    def new_diagnostics(self) -> list[Diagnostic]:
        return [Diagnostic.from_json(raw) for raw in self.raw.get("newDiagnostics", [])]

    @property
    def fixed_diagnostics(self) -> list[Diagnostic]:
        return [Diagnostic.from_json(raw) for raw in self.raw.get("fixedDiagnostics", [])]

    @property
    def gaps(self) -> list[Gap]:
        return [Gap(raw["file"], raw["reason"], raw["message"]) for raw in self.raw.get("gaps", [])]

    @property
    def files(self) -> dict[str, str | None] | None:
        """With `with_files`: the texts that the candidate and its parents produce, by absolute path."""
        return self.raw.get("files")

    @property
    def stopped_early(self) -> bool:
        return bool(self.raw.get("stoppedEarly"))


class VerifyResult(Result):
    @classmethod
    def from_json(cls, raw: Mapping[str, Any], step: Step) -> VerifyResult:
        verdict = Outcome.PASSED if raw["ok"] else Outcome.FAILED
        return cls(verdict if raw["judged"] else Outcome.NOT_JUDGED, raw["summary"], raw, step)

    @property
    def check(self) -> CheckResult:
        """The type check that came before the tests."""
        if not self.raw:
            return CheckResult(Outcome.NOT_JUDGED, self.reason, {}, self.step)
        return CheckResult.from_json(self.raw["check"], self.step)

    @property
    def behavior_verified(self) -> bool:
        """A result can pass without this, as in a project that has no tests."""
        return bool(self.raw.get("behaviorVerified"))

    @property
    def degraded(self) -> bool:
        return bool(self.raw.get("degraded", True))

    @property
    def passed_tests(self) -> list[TestId]:
        return self._tests("passed")

    @property
    def new_failures(self) -> list[TestId]:
        return self._tests("newFailures")

    @property
    def unmet(self) -> list[str] | None:
        """Those of `must_pass` that did not run and pass. `None` where the tests gave no report."""
        unmet: list[str] | None = self.raw.get("tests", {}).get("unmet")
        return unmet

    def _tests(self, kind: str) -> list[TestId]:
        return [TestId(raw["file"], raw["name"]) for raw in self.raw.get("tests", {}).get(kind, [])]
