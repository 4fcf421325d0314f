"""What can be judged."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Edit:
    """Replaces `old_text`, which must occur exactly once unless `replace_all` is set."""

    file: str
    old_text: str
    new_text: str
    replace_all: bool = False


@dataclass(frozen=True)
class Candidate:
    """One proposed change. `files`, `patch` and `edits` apply in that order. `files={}` judges the disk as it is."""

    patch: str | None = None
    """A unified diff, `*** Begin Patch` or SEARCH/REPLACE blocks, with any prose or fences around them."""
    files: Mapping[str, str | None] | None = None
    """Whole texts by path. `None` deletes."""
    edits: Sequence[Edit] = ()
    root: str | None = None
    """The folder that relative paths start from. Default: that of the tsconfig."""

    def __post_init__(self) -> None:
        """Raises here, since the command would end over a malformed line, and a missing patch must not pass."""
        if self.patch is None and self.files is None and not self.edits:
            raise TypeError("a candidate needs a patch, files or edits")
        # A search sends a parent again after a restart, by when the caller may have changed its own dict or list.
        files = dict(self.files or {})
        object.__setattr__(self, "files", None if self.files is None else files)
        object.__setattr__(self, "edits", tuple(self.edits))
        optional = [self.patch, self.root, *files.values()]
        required = [*files, *(text for edit in self.edits for text in (edit.file, edit.old_text, edit.new_text))]
        for text in required + [text for text in optional if text is not None]:
            if not isinstance(text, str):
                raise TypeError(f"the paths and texts of a candidate must be str, not {type(text).__name__}")

    def to_json(self) -> dict[str, Any]:
        edits = [
            {"file": it.file, "oldText": it.old_text, "newText": it.new_text, "replaceAll": bool(it.replace_all)}
            for it in self.edits
        ]
        return {"files": self.files or {}, "patch": self.patch, "edits": edits, "root": self.root}


def as_candidate(given: str | Candidate) -> Candidate:
    if isinstance(given, Candidate):
        return given
    if isinstance(given, str):
        return Candidate(patch=given)
    raise TypeError(f"a candidate is the text of a patch or a veredicto.Candidate, not {type(given).__name__}")
