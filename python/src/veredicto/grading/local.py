"""Grades on this machine. The work is done in the sessions' processes, and a thread waits for each."""

from __future__ import annotations

import queue
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from .grader import Grader, Group
from .records import Grade


def grade_locally(groups: Sequence[Group], workers: int) -> Generator[Grade, None, None]:
    graders = [Grader(group) for group in groups]
    ready: queue.SimpleQueue[Grade | Future[None]] = queue.SimpleQueue()

    def work(grader: Grader) -> None:
        for grade in grader.grades():
            ready.put(grade)

    with ThreadPoolExecutor(workers) as threads:
        try:
            for grader in graders:
                threads.submit(work, grader).add_done_callback(ready.put)
            unfinished = len(graders)
            while unfinished:
                item = ready.get()
                if isinstance(item, Grade):
                    yield item
                else:
                    item.result()
                    unfinished -= 1
        finally:
            for grader in reversed(graders):
                grader.stop()
