"""The command `veredicto-grade`."""

from __future__ import annotations

import argparse
import signal
import sys

from ..errors import VeredictoError
from .batch import grade
from .on_ray import load_ray
from .records import Settings

_EXIT_FOR_NOT_JUDGED = 3
_EXIT_FOR_INTERRUPTION = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="veredicto-grade",
        description="Grades SWE-bench or Multi-SWE-bench predictions over prepared checkouts. This runs their code.",
        epilog="Exit codes: 0 all were judged, 3 some were not, 1 bad input, 2 bad usage.",
    )
    add = parser.add_argument
    add("--instances", required=True, metavar="FILE", help="JSON or JSON Lines")
    add("--predictions", required=True, metavar="FILE", help="JSON or JSON Lines")
    add("--checkouts", required=True, metavar="DIR", help="holds OWNER__NAME/COMMIT; or a template for the path")
    add("--output", required=True, metavar="DIR", help="gets the reports; a second run goes on from what it holds")
    add(
        "--workers", type=int, metavar="N", help="the checkouts to work on at once (default: 1, or all that fit on Ray)"
    )
    add("--ray", metavar="ADDRESS", help="grade on this running Ray cluster; `auto` finds it")
    add("--package", default=".", metavar="DIR", help="the folder of the package.json in each checkout")
    add("--test-script", metavar="NAME", help="the script that runs the tests (default: test)")
    add("--skip-typecheck", action="store_true", help="let the tests alone decide")
    add("--timeout", type=int, metavar="MS", help="the time for one run of the tests (default: 600000)")
    add("--typescript", metavar="DIR", help="the typescript package that judges (default: each checkout's own)")
    add("--no-progress", action="store_true", help="show no progress bar")
    return parser


def main() -> int:
    flags = _parser().parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    settings = Settings(
        package=flags.package,
        test_script=flags.test_script,
        skip_typecheck=flags.skip_typecheck,
        timeout_ms=flags.timeout,
        typescript=flags.typescript,
    )
    try:
        if flags.ray:
            load_ray().init(address=flags.ray)
        summaries = grade(
            flags.instances,
            flags.predictions,
            checkouts=flags.checkouts,
            output=flags.output,
            settings=settings,
            workers=flags.workers,
            ray=bool(flags.ray),
            progress=not flags.no_progress,
        )
    except (VeredictoError, OSError) as error:
        print(f"veredicto-grade: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("veredicto-grade: interrupted. The same command goes on from here.", file=sys.stderr)
        return _EXIT_FOR_INTERRUPTION
    for model, summary in summaries.items():
        print(
            f"{model}: {summary['resolved_instances']} resolved, {summary['unresolved_instances']} unresolved, "
            f"{summary['empty_patch_instances']} empty, {summary['error_instances']} not judged"
        )
    return _EXIT_FOR_NOT_JUDGED if any(summary["error_ids"] for summary in summaries.values()) else 0
