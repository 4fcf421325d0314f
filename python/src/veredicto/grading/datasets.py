"""Reads instances and predictions as SWE-bench and Multi-SWE-bench write them."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from ..errors import VeredictoError
from .records import Benchmark, Instance, Prediction, Task

Row = Mapping[str, Any]
Rows = str | os.PathLike[str] | Iterable[Row]
T = TypeVar("T")

_UNNAMED_MODEL = "model"


def read_instances(rows: Rows) -> dict[str, Instance]:
    instances: dict[str, Instance] = {}
    for instance in _parse_all("instance", rows, _instance):
        if instances.setdefault(instance.id, instance) is not instance:
            raise VeredictoError(f"the instance {instance.id} is given twice")
    if len({instance.benchmark for instance in instances.values()}) > 1:
        raise VeredictoError("the instances are of both SWE-bench and Multi-SWE-bench: grade each kind by itself")
    return instances


def read_tasks(rows: Rows, instances: Mapping[str, Instance]) -> list[Task]:
    """Predictions of either kind fit instances of either kind."""
    by_name = {_plain_id(instance.id): instance for instance in instances.values()}
    tasks: dict[tuple[str, str], Task] = {}
    for prediction in _parse_all("prediction", rows, _prediction):
        instance = by_name.get(_plain_id(prediction.instance_id))
        if instance is None:
            raise VeredictoError(f"there is a prediction for {prediction.instance_id}, but no such instance")
        if (instance.id, prediction.model) in tasks:
            raise VeredictoError(
                f"{prediction.model} has two predictions for {instance.id}: give each sample its own model_name_or_path"
            )
        tasks[instance.id, prediction.model] = Task(instance, prediction)
    if not tasks:
        raise VeredictoError("there are no predictions to grade")
    return list(tasks.values())


def _parse_all(kind: str, rows: Rows, parse: Callable[[Row], T]) -> list[T]:
    parsed = []
    for number, row in enumerate(_read_file(Path(rows)) if isinstance(rows, str | os.PathLike) else rows, start=1):
        try:
            parsed.append(parse(row))
        except KeyError as error:
            raise VeredictoError(f"{kind} {number} lacks the field {error}") from None
        except (TypeError, ValueError) as error:
            raise VeredictoError(f"{kind} {number} is malformed: {error}") from None
    return parsed


def _read_file(file: Path) -> list[Row]:
    """JSON Lines, a JSON array, or an object that is keyed by instance id."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise VeredictoError(f"cannot read {file}: {error}") from None
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" and text.strip():
            raise VeredictoError(f"{file} is not JSON: {error}") from None
        return [_parse_line(file, number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if isinstance(whole, dict) and all(isinstance(value, dict) for value in whole.values()):
        return [{"instance_id": key, **value} for key, value in whole.items()]
    return whole if isinstance(whole, list) else [whole]


def _parse_line(file: Path, number: int, line: str) -> Row:
    try:
        row: Row = json.loads(line)
    except json.JSONDecodeError as error:
        raise VeredictoError(f"line {number} of {file} is not JSON: {error.msg}") from None
    return row


def _instance(row: Row) -> Instance:
    if "base" not in row:
        tests = {kind: _test_names(row[kind]) for kind in ("FAIL_TO_PASS", "PASS_TO_PASS")}
        names = [_text(row, name) for name in ("instance_id", "repo", "base_commit", "test_patch")]
        return Instance(Benchmark.SWE_BENCH, names[0], names[1], names[2], names[3], tests)
    tests = {kind: _test_names(row.get(kind) or []) for kind in ("f2p_tests", "p2p_tests", "s2p_tests", "n2p_tests")}
    repository, commit = f"{row['org']}/{row['repo']}", _text(row["base"], "sha")
    return Instance(Benchmark.MULTI_SWE_BENCH, _multi_id(row), repository, commit, _text(row, "test_patch"), tests)


def _prediction(row: Row) -> Prediction:
    field = "fix_patch" if "fix_patch" in row and "model_patch" not in row else "model_patch"
    patch = None if row[field] is None else _text(row, field)
    instance_id = _multi_id(row) if "number" in row else _text(row, "instance_id")
    return Prediction(instance_id, str(row.get("model_name_or_path") or _UNNAMED_MODEL), patch)


def _text(row: Row, name: str) -> str:
    value = row[name]
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def _test_names(value: Any) -> list[str]:
    """A list, the JSON text of one, or an object that is keyed by name."""
    names = json.loads(value) if isinstance(value, str) else value
    if isinstance(names, str) or not all(isinstance(name, str) and name for name in names):
        raise TypeError("its tests must be a list of names")
    return list(names)


def _multi_id(row: Row) -> str:
    return f"{row['org']}/{row['repo']}:pr-{row['number']}"


def _plain_id(instance_id: str) -> str:
    """`vuejs/core:pr-1` is what SWE-bench calls `vuejs__core-1`."""
    return instance_id.replace("/", "__").replace(":pr-", "-")
