"""Copies of examples/shop, patches for it, and the processes that work on them."""

from __future__ import annotations

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def make_shop(folder: Path, compiler: Path) -> Path:
    shutil.copytree(ROOT / "examples/shop", folder)
    (folder / "node_modules/.bin").mkdir(parents=True)
    (folder / "node_modules/typescript").symlink_to(compiler)
    (folder / "node_modules/.bin/tsc").symlink_to(compiler / "bin/tsc")
    return folder


def replacing(file: str, old: str, new: str) -> str:
    return f"--- a/{file}\n+++ b/{file}\n@@ ... @@\n-{old}\n+{new}\n"


def adding(file: str, *lines: str) -> str:
    return f"--- /dev/null\n+++ b/{file}\n@@ -0,0 +1,{len(lines)} @@\n" + "".join(f"+{line}\n" for line in lines)


def pricing(expression: str) -> str:
    return replacing("src/price.ts", "  return cents * count;", f"  return {expression};")


HIDDEN_TEST = adding(
    "test/refund.test.js",
    'import assert from "node:assert/strict";',
    'import test from "node:test";',
    'import { price } from "../dist/price.js";',
    'test("no price is negative", () => assert.equal(price(5, -1), 0));',
)
GOLD = pricing("Math.max(0, cents * count)")


def swe_instance(number: int, commit: str) -> dict[str, Any]:
    return {
        "instance_id": f"acme__shop-{number}",
        "repo": "acme/shop",
        "base_commit": commit,
        "test_patch": HIDDEN_TEST,
        "FAIL_TO_PASS": json.dumps(["test/refund.test.js > no price is negative"]),
        "PASS_TO_PASS": json.dumps(["a cart adds up its lines"]),
    }


def prediction(number: int, model: str, patch: str | None) -> dict[str, Any]:
    return {"instance_id": f"acme__shop-{number}", "model_name_or_path": model, "model_patch": patch}


def reports_in(output: Path) -> dict[str, Any]:
    return {str(file.relative_to(output)): json.loads(file.read_text()) for file in output.rglob("*.json")}


def parents() -> dict[int, int]:
    """The parent of each process that is running."""
    listing = subprocess.Popen(["ps", "-A", "-o", "pid=,ppid=,stat="], stdout=subprocess.PIPE, text=True)
    rows = [line.split() for line in listing.communicate()[0].splitlines()]
    return {int(pid): int(parent) for pid, parent, state in rows if state[0] != "Z" and int(pid) != listing.pid}


def descendants(top: int) -> list[int]:
    """Nearest first."""
    found, table = [top], parents()
    for process in found:
        found += [pid for pid, parent in table.items() if parent == process]
    return found[1:]


def eventually(holds: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
