"""A command with fixed flags that is started again when it has died, and is told the parents that it lacks."""

from __future__ import annotations

import itertools
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .errors import VeredictoError
from .results import Step
from .stream import Stream, StreamEnded

Answer = dict[str, Any] | StreamEnded


class Channel:
    def __init__(self, arguments: list[str], folder: Path) -> None:
        self._arguments, self._folder = arguments, folder
        self._stream: Stream | None = None
        self._ids: weakref.WeakKeyDictionary[Step, str] = weakref.WeakKeyDictionary()
        """What the running command calls each step that it was sent."""
        self._count = itertools.count(1)
        self._is_closed = False

    def ask(self, steps: Sequence[Step]) -> list[Answer]:
        """The answer to each step, or why it got none."""
        answers = dict(zip(steps, self._exchange(steps), strict=True))
        # A long stream forgets its oldest candidates, which is no fault of their children.
        while orphans := [step for step in steps if _lacks_parent(answers[step])]:
            self._ids.clear()
            answers.update(zip(orphans, self._exchange(orphans), strict=True))
            if _lacks_parent(answers[orphans[0]]):
                raise VeredictoError("the command cannot hold a candidate's line of parents: it is too large")
        return [answers[step] for step in steps]

    def _exchange(self, steps: Sequence[Step]) -> list[Answer]:
        stream = self._running()
        lines = [self._line_of(step) for step in self._with_unknown_ancestors(steps)]
        answers: dict[str, dict[str, Any]] = {}
        try:
            _send_all(stream, lines)
            while len(answers) < len(lines):
                answer = stream.receive()
                answers[answer["id"]] = answer
        except StreamEnded as cause:
            stream.close()
            return [answers.get(self._ids[step], cause) for step in steps]
        except BaseException:
            # An answer that is still on its way must not be taken for that of the next call.
            stream.close()
            raise
        return [answers[self._ids[step]] for step in steps]

    def _line_of(self, step: Step) -> dict[str, Any]:
        self._ids[step] = f"c{next(self._count)}"
        return {"id": self._ids[step], "parent": step.parent and self._ids[step.parent], **step.candidate.to_json()}

    def close(self) -> None:
        self._is_closed = True
        if self._stream:
            self._stream.close()

    def _running(self) -> Stream:
        if self._stream is None or not self._stream.is_running:
            if self._stream:
                self._stream.close()
            self._ids.clear()
            self._stream = Stream(self._arguments, self._folder)
        # Another thread can have closed it at any point until here.
        if self._is_closed:
            self._stream.close()
            raise VeredictoError("the session is closed")
        return self._stream

    def _with_unknown_ancestors(self, steps: Sequence[Step]) -> list[Step]:
        ordered: dict[Step, None] = {}
        for step in steps:
            line = [step]
            while (parent := line[-1].parent) and parent not in self._ids and parent not in ordered:
                line.append(parent)
            ordered.update(dict.fromkeys(reversed(line)))
        return list(ordered)


def _lacks_parent(answer: Answer) -> bool:
    if isinstance(answer, StreamEnded):
        return False
    error = answer.get("check", answer).get("error")
    return error is not None and error["code"] == "parent_failed" and error["message"].startswith("its parent ")


def _send_all(stream: Stream, lines: list[dict[str, Any]]) -> None:
    def send() -> None:
        for line in lines:
            stream.send(line)

    if len(lines) == 1:
        send()
    else:
        # The command stops reading while its answers are not read, so one thread cannot do both.
        threading.Thread(target=send, daemon=True).start()
