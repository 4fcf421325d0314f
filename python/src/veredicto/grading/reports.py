"""The reports of a run, with the fields that each benchmark's own harness writes."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..errors import VeredictoError
from .records import Benchmark, Grade, Instance, Status, Task

Report = dict[str, Any]


def write_reports(
    output: Path, instances: Mapping[str, Instance], graded: Sequence[tuple[Task, Grade]]
) -> dict[str, Report]:
    """Writes a folder for each model, and returns each model's summary."""
    summaries = {}
    for model in sorted({grade.model for _, grade in graded}):
        own = [(task, grade) for task, grade in graded if grade.model == model]
        folder = output / _file_name(model)
        for task, grade in own:
            _write(folder / _file_name(grade.instance_id) / "report.json", _of_instance(task, grade))
        summaries[model] = _summary(instances, [grade for _, grade in own])
        is_multi = own[0][0].instance.benchmark is Benchmark.MULTI_SWE_BENCH
        _write(folder / ("final_report.json" if is_multi else "summary.json"), summaries[model])
    return summaries


def require_own_folders(tasks: Iterable[Task]) -> None:
    """One model's reports must not replace another's."""
    owners: dict[str, str] = {}
    for model in (task.prediction.model for task in tasks):
        folder = _file_name(model)
        if owners.setdefault(folder, model) != model:
            raise VeredictoError(f"the models {owners[folder]} and {model} would share the folder {folder}: rename one")


def _summary(instances: Mapping[str, Instance], grades: Sequence[Grade]) -> Report:
    def having(*statuses: Status) -> list[str]:
        return sorted(grade.instance_id for grade in grades if grade.status in statuses)

    ids = {
        "submitted": having(*Status),
        "completed": having(Status.RESOLVED, Status.UNRESOLVED),
        "incomplete": sorted(set(instances) - set(having(*Status))),
        "resolved": having(Status.RESOLVED),
        "unresolved": having(Status.UNRESOLVED),
        "empty_patch": having(Status.EMPTY_PATCH),
        "error": having(Status.NOT_JUDGED),
    }
    counts = {f"{kind}_instances": len(found) for kind, found in ids.items()}
    lists = {f"{kind}_ids": found for kind, found in ids.items()}
    return {"total_instances": len(instances), **counts, **lists, "schema_version": 2}


def _of_instance(task: Task, grade: Grade) -> Report:
    passed = set(grade.passed_tests)
    tests = {
        kind: {"success": [it for it in names if it in passed], "failure": [it for it in names if it not in passed]}
        for kind, names in task.instance.tests.items()
    }
    report: Report = {
        "patch_is_None": task.prediction.patch is None,
        "patch_exists": grade.status is not Status.EMPTY_PATCH,
        "patch_successfully_applied": grade.applied,
        "resolved": grade.status is Status.RESOLVED,
        "infra_failure": grade.status is Status.NOT_JUDGED,
        "new_type_errors": grade.new_type_errors,
        "reason": grade.reason,
    }
    if grade.applied and grade.status is not Status.NOT_JUDGED:
        report["tests_status"] = tests
    return {grade.instance_id: report}


def _file_name(name: str) -> str:
    """One name in a folder, whatever a data set calls a model or an instance. `/` is `__`, as in SWE-bench."""
    escaped = quote(name.replace("/", "__"), safe="", errors="replace")
    return escaped if escaped.strip(".") else escaped.replace(".", "%2E")


def _write(file: Path, report: Report) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".part")
    draft.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    draft.replace(file)
