from __future__ import annotations

import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from support import (
    GOLD,
    HIDDEN_TEST,
    ROOT,
    descendants,
    eventually,
    make_shop,
    parents,
    prediction,
    pricing,
    replacing,
    reports_in,
    swe_instance,
)

from veredicto import VeredictoError
from veredicto.grading import grade


def write_lines(file: Path, rows: list[dict[str, Any]]) -> Path:
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def test_swe_bench_in_and_out(tmp_path: Path, compiler: Path) -> None:
    make_shop(tmp_path / "checkouts/acme__shop/c1", compiler)
    instances = [swe_instance(1, "c1"), swe_instance(2, "unprepared"), swe_instance(3, "c1")]
    old_test = 'test("a cart adds up its lines", () => assert.equal(total([{ cents: 250, count: 2 }]), 500));'
    patches = {
        "org/gold": GOLD,
        "cheat": pricing("0") + replacing("test/cart.test.js", old_test, 'test("a cart adds up its lines", () => {});'),
        "mistyped": pricing("Math.max(0, cents * count) as string"),
        "..": "I gave up.",
        "silent": None,
    }
    predictions = [*(prediction(1, *it) for it in patches.items()), prediction(2, "org/gold", GOLD)]
    summaries = grade(instances, predictions, checkouts=tmp_path / "checkouts", output=tmp_path / "out", workers=2)

    gold = summaries.pop("org/gold")
    assert [gold[f"{kind}_ids"] for kind in ["resolved", "error", "incomplete"]] == [
        [f"acme__shop-{number}"] for number in [1, 2, 3]
    ]
    assert summaries.pop("silent")["empty_patch_ids"] == ["acme__shop-1"]
    assert [summary["unresolved_ids"] for summary in summaries.values()] == [["acme__shop-1"]] * 3
    reports = reports_in(tmp_path / "out")
    assert reports["org__gold/summary.json"] == gold
    assert "there is no checkout" in reports["org__gold/acme__shop-2/report.json"]["acme__shop-2"]["reason"]
    cheat, mistyped, prose = (reports[f"{it}/acme__shop-1/report.json"] for it in ["cheat", "mistyped", "%2E%2E"])
    assert cheat["acme__shop-1"]["tests_status"] == {
        "FAIL_TO_PASS": {"success": ["test/refund.test.js > no price is negative"], "failure": []},
        "PASS_TO_PASS": {"success": [], "failure": ["a cart adds up its lines"]},
    }
    assert mistyped["acme__shop-1"]["new_type_errors"] > 0
    assert not prose["acme__shop-1"]["patch_successfully_applied"]


def test_an_instance_without_tests_resolves_nothing(shop: Path, tmp_path: Path) -> None:
    instance = {**swe_instance(1, "c1"), "FAIL_TO_PASS": [], "PASS_TO_PASS": []}
    idle = prediction(1, "idle", pricing("count * cents"))
    summaries = grade([instance], [idle], checkouts=f"{tmp_path}/the {{name}}", output=tmp_path / "out")
    assert summaries["idle"]["error_ids"] == ["acme__shop-1"]


def test_multi_swe_bench_needs_the_checkout_at_its_commit(shop: Path, tmp_path: Path) -> None:
    (shop / ".gitignore").write_text("node_modules\n")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in [["init", "-q"], ["add", "-A"], ["commit", "-qm", "state"]]:
        subprocess.run([*git, *words], cwd=shop, check=True)
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=shop, text=True).strip()
    names = [{"org": "acme", "repo": "shop", "number": number} for number in [1, 2]]
    tests = {"test_patch": HIDDEN_TEST, "n2p_tests": {"no price is negative": {"fix": "PASS"}}}
    instances = [{**name, **tests, "base": {"sha": sha}} for name, sha in zip(names, [head, "0" * 40], strict=True)]
    predictions = [{**name, "fix_patch": GOLD} for name in names]
    grade(instances, predictions, checkouts=f"{tmp_path}/the {{name}}", output=tmp_path / "out")
    report = reports_in(tmp_path / "out")["model/final_report.json"]
    assert (report["resolved_ids"], report["error_ids"]) == (["acme/shop:pr-1"], ["acme/shop:pr-2"])

    with (shop / "src/price.ts").open("a") as source:
        source.write("// left behind\n")
    dirty = grade(instances, predictions, checkouts=f"{tmp_path}/the {{name}}", output=tmp_path / "dirty")
    assert dirty["model"]["error_ids"] == ["acme/shop:pr-1", "acme/shop:pr-2"]


def test_an_interrupted_run_goes_on_where_it_was(tmp_path: Path, compiler: Path) -> None:
    make_shop(tmp_path / "acme__shop/c1", compiler)
    write_lines(tmp_path / "instances.jsonl", [swe_instance(1, "c1")])
    write_lines(tmp_path / "predictions.jsonl", [prediction(1, "a", pricing("null")), prediction(1, "b", GOLD)])
    flags = "--instances instances.jsonl --predictions predictions.jsonl --checkouts . --output out"
    command = [sys.executable, "-m", "veredicto.grading", *flags.split()]
    journal = tmp_path / "out/grades.jsonl"
    with subprocess.Popen(command, cwd=tmp_path) as first:
        eventually(lambda: journal.exists() and journal.read_text().count("\n") == 2)
        started = descendants(first.pid)
        first.send_signal(signal.SIGTERM)
    assert first.returncode == 130
    eventually(lambda: not set(started) & set(parents()))
    with journal.open("a") as file:
        file.write('{"key": "half a li')

    second = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [line[:27] for line in second.stdout.splitlines()] == [
        "a: 0 resolved, 1 unresolved",
        "b: 1 resolved, 0 unresolved",
    ]
    assert "2/2" in second.stderr
    assert [json.loads(line)["model"] for line in journal.read_text().splitlines()[1:]] == ["a", "b"]


def test_a_journal_of_format_1_is_read_and_a_changed_prediction_is_graded_again(tmp_path: Path) -> None:
    (tmp_path / "grades.jsonl").write_bytes((ROOT / "__tests__/fixtures/grades-1.jsonl").read_bytes())
    instance = {**swe_instance(1, "c1"), "test_patch": ""}

    def summary_of(patch: str) -> dict[str, Any]:
        return grade([instance], [prediction(1, "m", patch)], checkouts=tmp_path, output=tmp_path)["m"]

    assert summary_of("as it was")["resolved_instances"] == 1
    assert summary_of("another")["error_instances"] == 1


ONE = swe_instance(1, "c1")


@pytest.mark.parametrize(
    ("instances", "predictions", "cause"),
    [
        ([ONE, ONE], "", "given twice"),
        ([{"instance_id": "a"}], "", "instance 1 lacks the field"),
        ([{**ONE, "FAIL_TO_PASS": '"one"'}], "", "must be a list of names"),
        ([ONE], "", "no predictions"),
        ([ONE], '{"a": 1}\n{"b"\n', "line 2 of"),
        ([ONE], "[7]", "prediction 1 is malformed"),
        ([ONE], '{"acme__shop-9": {"model_patch": ""}}', "no such instance"),
        ([ONE], json.dumps([prediction(1, "m", "")] * 2), "two predictions"),
        ([ONE], json.dumps([prediction(1, "a/b", ""), prediction(1, "a__b", "")]), "share the folder"),
    ],
)
def test_bad_input_names_its_fault(
    tmp_path: Path, instances: list[dict[str, Any]], predictions: str, cause: str
) -> None:
    (tmp_path / "predictions.json").write_text(predictions)
    with pytest.raises(VeredictoError, match=cause):
        grade(instances, tmp_path / "predictions.json", checkouts=tmp_path, output=tmp_path / "out")
