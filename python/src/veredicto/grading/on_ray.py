"""Grades on a Ray cluster. Ray Data places each group, and runs it again if its worker dies."""

from __future__ import annotations

import pickle
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from ..errors import VeredictoError
from .grader import Grader, Group
from .records import Grade


def load_ray() -> Any:
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise VeredictoError(f"grading on Ray needs the extra veredicto[ray]: {error}") from None
    return ray


def grade_on_ray(groups: Sequence[Group], workers: int | None) -> Generator[Grade, None, None]:
    ray = load_ray()
    if not ray.is_initialized():
        # Ray Data would start a cluster by itself, with defaults that reach out to the network.
        raise VeredictoError("Ray is not running in this process: call ray.init first")
    if not groups:
        return
    rows = ray.data.from_items([{"group": pickle.dumps(group)} for group in groups], override_num_blocks=len(groups))
    rows.context.enable_progress_bars = False
    graded = rows.flat_map(_grade_row, compute=ray.data.TaskPoolStrategy(size=workers), num_cpus=1)
    # Without a size, each group's grades come as soon as they are made.
    for batch in graded.iter_batches(batch_size=None, prefetch_batches=0):
        for text in batch["grade"]:
            yield Grade.from_json(text)


def _grade_row(row: dict[str, bytes]) -> Iterator[dict[str, str]]:
    for grade in Grader(pickle.loads(row["group"])).grades():
        yield {"grade": grade.to_json()}
