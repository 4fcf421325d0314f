"""Grades SWE-bench and Multi-SWE-bench predictions over prepared checkouts."""

from .batch import grade
from .records import Grade, Settings, Status

__all__ = ["Grade", "Settings", "Status", "grade"]
