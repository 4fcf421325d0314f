"""Judges candidate patches against a warm TypeScript project.

with veredicto.Session("path/to/project") as session:
    result = session.check(model_output)
    print(result.outcome, result.new_diagnostics)
"""

from .candidates import Candidate, Edit
from .errors import VeredictoError
from .options import CheckOptions, VerifyOptions
from .results import CheckResult, Diagnostic, Gap, Outcome, Result, TestId, VerifyResult
from .session import Session

__all__ = [
    "Candidate",
    "CheckOptions",
    "CheckResult",
    "Diagnostic",
    "Edit",
    "Gap",
    "Outcome",
    "Result",
    "Session",
    "TestId",
    "VeredictoError",
    "VerifyOptions",
    "VerifyResult",
]
