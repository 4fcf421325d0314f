"""The grades of a run, one a line as each is made, so that an interrupted run can go on."""

from __future__ import annotations

import json
import os
from pathlib import Path

from ..errors import VeredictoError
from .records import Grade

_HEAD = {"kind": "veredicto grades", "format": 1}


class Journal:
    def __init__(self, file: Path) -> None:
        self.grades: dict[str, Grade] = {}
        """By key. A later grade replaces an earlier one."""
        written = file.read_bytes() if file.exists() else b""
        # A run that was killed can have left half a line.
        whole = written[: written.rfind(b"\n") + 1]
        self._read(file, whole.splitlines())
        self._file = file.open("ab")
        self._file.truncate(len(whole))
        if not whole:
            self._append(json.dumps(_HEAD))

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, grade: Grade) -> None:
        self._append(grade.to_json())
        self.grades[grade.key] = grade

    def _read(self, file: Path, lines: list[bytes]) -> None:
        if lines and lines[0] != json.dumps(_HEAD).encode():
            raise VeredictoError(f"{file} is no journal that this release can read: choose another output folder")
        for number, line in enumerate(lines[1:], start=2):
            try:
                grade = Grade.from_json(line)
            except (ValueError, TypeError, KeyError):
                raise VeredictoError(f"line {number} of {file} is damaged: remove it to grade that again") from None
            self.grades[grade.key] = grade

    def _append(self, line: str) -> None:
        self._file.write(line.encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())
