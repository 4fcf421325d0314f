"""The command's flags. Each field is the flag of the same name, and `None` leaves the command's default."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    fixes: bool = False
    repair: bool = False
    impact: bool = False
    with_files: bool = False
    fail_fast: bool = False
    forbid_suppressions: bool = False
    require_coverage: bool = False
    compiler_options: Mapping[str, object] | None = None
    workers: int | None = None
    """`check_all` judges so many candidates at once."""
    timeout_ms: int | None = field(default=None, metadata={"flag": "--timeout"})
    extra_flags: Sequence[str] = ()
    """Any other flags of `veredicto check`, word by word."""

    def deciding_the_verdict(self) -> CheckOptions:
        """The part that `verify` shares, so that it keeps nothing that `check` fails."""
        return CheckOptions(
            forbid_suppressions=self.forbid_suppressions,
            require_coverage=self.require_coverage,
            compiler_options=self.compiler_options,
        )


@dataclass(frozen=True, kw_only=True)
class VerifyOptions:
    test_baseline: bool = False
    protect_tests: bool = False
    test_patch: str | None = None
    """The text of a patch with hidden tests."""
    must_pass: Sequence[str] = ()
    affected: bool = False
    skip_typecheck: bool = False
    test_script: str | None = None
    forbid_suppressions: bool = False
    require_coverage: bool = False
    timeout_ms: int | None = field(default=None, metadata={"flag": "--timeout"})
    extra_flags: Sequence[str] = ()
    """Any other flags of `veredicto verify`, word by word."""


def flags_of(options: CheckOptions | VerifyOptions) -> list[str]:
    """A value is joined to its flag, so that a test called `--help` stays a name."""
    flags: list[str] = []
    for option in fields(options):
        flag = option.metadata.get("flag", "--" + option.name.replace("_", "-"))
        value = getattr(options, option.name)
        if option.default == () and isinstance(value, str):
            raise TypeError(f"{option.name} must be a list of strings, not one string")
        if option.name == "extra_flags":
            flags += value
        elif value is True:
            flags.append(flag)
        elif isinstance(value, Mapping):
            flags.append(f"{flag}={json.dumps(dict(value))}")
        elif option.default == ():
            flags += [f"{flag}={item}" for item in value]
        elif value is not None and value is not False:
            flags.append(f"{flag}={value}")
    return flags
