"""Where the prepared checkout of a repository and commit lies, and whether it is what it should be."""

from __future__ import annotations

import subprocess
from pathlib import Path

from ..errors import VeredictoError
from .records import Instance

_DEFAULT_LAYOUT = "{owner}__{name}/{commit}"


def checkout_of(instance: Instance, checkouts: str) -> Path:
    """`checkouts` is a folder, or a template with `{owner}`, `{name}`, `{commit}` or `{instance_id}`."""
    owner, _, name = instance.repository.rpartition("/")
    template = checkouts if "{" in checkouts else f"{checkouts}/{_DEFAULT_LAYOUT}"
    try:
        return Path(template.format(owner=owner, name=name, commit=instance.commit, instance_id=instance.id)).absolute()
    except (KeyError, IndexError, ValueError) as error:
        known = "{owner}, {name}, {commit} and {instance_id}"
        raise VeredictoError(f"the template {checkouts} can hold only {known}: {error}") from None


def require_commit(checkout: Path, commit: str) -> None:
    """A folder without git's own data, as from an archive, is taken on trust."""
    if not checkout.is_dir():
        raise VeredictoError(f"there is no checkout at {checkout}")
    if not (checkout / ".git").exists():
        return
    head = _git(checkout, "rev-parse", "HEAD").strip()
    if not commit or not head.startswith(commit):
        raise VeredictoError(f"{checkout} is at {head}, not at {commit}")
    # A fix that was left behind would resolve every prediction.
    changed = _git(checkout, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no").splitlines()
    if changed:
        raise VeredictoError(
            f"{checkout} differs from its commit, as in {changed[0][3:]}: undo that, or mark a change that belongs to "
            "its setup with `git update-index --assume-unchanged FILE`"
        )


def _git(checkout: Path, *words: str) -> str:
    try:
        git = subprocess.run(["git", *words], cwd=checkout, capture_output=True, text=True)
    except OSError as error:
        raise VeredictoError(f"git cannot be run: {error.strerror}") from None
    if git.returncode != 0:
        raise VeredictoError(f"git cannot read {checkout}: {git.stderr.strip()}")
    return git.stdout
