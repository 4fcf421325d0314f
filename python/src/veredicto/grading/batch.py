"""A whole run: from instances and predictions to reports."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..command import Command
from ..errors import VeredictoError
from .checkouts import checkout_of
from .datasets import Rows, read_instances, read_tasks
from .grader import Group
from .journal import Journal
from .local import grade_locally
from .on_ray import grade_on_ray
from .records import Settings, Status, Task
from .reports import Report, require_own_folders, write_reports


def grade(
    instances: Rows,
    predictions: Rows,
    *,
    checkouts: str | os.PathLike[str],
    output: str | os.PathLike[str],
    settings: Settings | None = None,
    workers: int | None = None,
    ray: bool = False,
    command: Command | None = None,
    progress: bool = True,
) -> dict[str, Report]:
    """Grades each prediction, writes the reports to `output`, and returns the summary of each model.

    This runs the predictions' code. A second call with the same `output` grades only what is new, changed or was not
    judged. `workers` is how many checkouts are worked on at once: by default one here, and as many as fit on Ray.
    """
    if workers is not None and workers < 1:
        raise VeredictoError(f"workers must be at least 1, not {workers}")
    settings = settings or Settings()
    known = read_instances(instances)
    tasks = {task.key(settings): task for task in read_tasks(predictions, known)}
    require_own_folders(tasks.values())
    folder = Path(output)
    folder.mkdir(parents=True, exist_ok=True)
    with Journal(folder / "grades.jsonl") as journal:
        done = {key for key, grade in journal.grades.items() if grade.status is not Status.NOT_JUDGED}
        pending = [task for key, task in tasks.items() if key not in done]
        groups = _groups(pending, os.fspath(checkouts), settings, command)
        grades = grade_on_ray(groups, workers) if ray else grade_locally(groups, workers or 1)
        bar = tqdm(total=len(tasks), initial=len(tasks) - len(pending), unit="patch", disable=not progress)
        with bar, contextlib.closing(grades):
            for made in grades:
                journal.add(made)
                bar.update()
    return write_reports(folder, known, [(task, journal.grades[key]) for key, task in tasks.items()])


def _groups(tasks: Sequence[Task], checkouts: str, settings: Settings, command: Command | None) -> list[Group]:
    groups: dict[tuple[Path, str], Group] = {}
    for task in tasks:
        checkout, commit = checkout_of(task.instance, checkouts), task.instance.commit
        groups.setdefault((checkout, commit), Group(checkout, commit, [], settings, command)).tasks.append(task)
    # The longest first, so that none is left to run alone at the end.
    return sorted(groups.values(), key=lambda group: -len(group.tasks))
