"""What is graded and what comes of it, whichever benchmark it is from."""

from __future__ import annotations

import enum
import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any


class Benchmark(str, enum.Enum):
    SWE_BENCH = "swe-bench"
    MULTI_SWE_BENCH = "multi-swe-bench"


@dataclass(frozen=True)
class Instance:
    benchmark: Benchmark
    id: str
    repository: str
    """`owner/name`."""
    commit: str
    test_patch: str
    tests: dict[str, list[str]]
    """The tests that must pass, under the benchmark's names for their kinds, such as `FAIL_TO_PASS`."""


@dataclass(frozen=True)
class Prediction:
    instance_id: str
    model: str
    patch: str | None


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How each prediction is judged. Grades that were made under other settings are not resumed from."""

    package: str = "."
    """The folder of the package.json whose tests run, from the top of a checkout."""
    test_script: str | None = None
    skip_typecheck: bool = False
    """Let the tests alone decide, as the benchmarks' own harnesses do."""
    timeout_ms: int | None = None
    typescript: str | None = None


@dataclass(frozen=True)
class Task:
    instance: Instance
    prediction: Prediction

    def key(self, settings: Settings) -> str:
        """Changes with anything that could change the grade."""
        inputs = [asdict(self.instance), asdict(self.prediction), asdict(settings)]
        return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


class Status(str, enum.Enum):
    RESOLVED = "resolved"
    UNRESOLVED = "unresolved"
    EMPTY_PATCH = "empty_patch"
    NOT_JUDGED = "not_judged"


@dataclass(frozen=True)
class Grade:
    key: str
    instance_id: str
    model: str
    status: Status
    reason: str
    applied: bool = False
    new_type_errors: int = 0
    passed_tests: list[str] = field(default_factory=list)
    """Those of the instance's tests that ran and passed, as the instance spells them."""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Grade:
        raw: dict[str, Any] = json.loads(text)
        return cls(**{**raw, "status": Status(raw["status"])})
