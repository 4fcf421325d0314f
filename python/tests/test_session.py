from __future__ import annotations

import concurrent.futures
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import GOLD, HIDDEN_TEST, ROOT, descendants, eventually, make_shop, parents, pricing

from veredicto import Candidate, CheckOptions, Edit, Outcome, Session, TestId, VeredictoError, VerifyOptions

TAX = Candidate(edits=[Edit("src/price.ts", "count: number", "count: number, tax: number")])
MEND = Candidate(edits=[Edit("src/cart.ts", "line.count", "line.count, 0")])


@pytest.fixture(scope="class")
def warm(tmp_path_factory: pytest.TempPathFactory, compiler: Path) -> Iterator[Session]:
    with Session(make_shop(tmp_path_factory.mktemp("warm") / "shop", compiler), CheckOptions(with_files=True)) as it:
        yield it


class TestOneSession:
    def test_a_raw_reply_is_a_patch(self, warm: Session) -> None:
        result = warm.check(f"Sure! Here it is \ud83d:\n\n```diff\n{pricing('String(cents)')}```\n\nAnything else?")
        assert (result.outcome, result.score, result.applied) == (Outcome.FAILED, 0.0, True)
        assert [(Path(it.file).name, it.line, it.code) for it in result.new_diagnostics] == [("price.ts", 2, "TS2322")]
        assert warm.check(GOLD).score == 1.0

    @pytest.mark.parametrize("reply", ["", "I cannot help with that.", GOLD.replace("-  return cents", "-  gone")])
    def test_a_reply_that_does_not_apply_has_failed(self, warm: Session, reply: str) -> None:
        result = warm.check(reply)
        assert (result.outcome, result.applied) == (Outcome.FAILED, False)
        assert result.reason

    def test_a_pass_says_what_it_left_out_and_is_no_truth_value(self, warm: Session) -> None:
        result = warm.check(Candidate(files={"scr/a.ts": "export {};\n"}))
        assert (result.passed, [gap.reason for gap in result.gaps]) == (True, ["no_project"])
        with pytest.raises(TypeError, match="three outcomes"):
            bool(result)

    def test_a_child_builds_on_its_parent(self, warm: Session) -> None:
        parent = warm.check(TAX)
        child = warm.check(MEND, parent=parent)
        assert (parent.failed, child.passed, warm.check(MEND).failed) == (True, True, True)
        assert [Path(file).name for file in child.files or {}] == ["cart.ts", "price.ts"]
        assert warm.check(GOLD, parent=warm.check("no patch")).failed

    def test_more_than_a_pipe_holds_goes_both_ways_in_order(self, warm: Session) -> None:
        texts = [f"export const a: 0 = {at % 2}; // {'x' * 50_000}\n" for at in range(20)]
        results = warm.check_all(Candidate(files={"src/legacy.ts": text}) for text in texts)
        assert [result.passed for result in results] == [True, False] * 10

    def test_threads_get_their_own_answers(self, warm: Session) -> None:
        with ThreadPoolExecutor(4) as threads:
            results = list(threads.map(warm.check, [GOLD, pricing("null")] * 6))
        assert [result.passed for result in results] == [True, False] * 6


def test_a_parent_that_the_command_has_forgotten_is_sent_again(shop: Path) -> None:
    # A candidate that is refused costs little, and still takes its room in the command's memory of the stream.
    filler = Candidate(files={"../outside": "x" * 10_000_000})
    with Session(shop) as session:
        parent = session.check(TAX)
        session.check_all([filler] * 14)
        assert session.check(MEND, parent=parent).passed


def test_verify_runs_hidden_tests(shop: Path) -> None:
    options = VerifyOptions(test_baseline=True, test_patch=HIDDEN_TEST, must_pass=["no price is negative"])
    with Session(shop) as session:
        gold, idle = (session.verify(patch, options) for patch in [GOLD, pricing("count * cents")])
        mistyped = session.verify(pricing("null"), options)
    assert (gold.passed, gold.behavior_verified, gold.unmet) == (True, True, [])
    assert "no price is negative" in [test.name for test in gold.passed_tests]
    assert (idle.failed, idle.check.passed, idle.unmet) == (True, True, ["no price is negative"])
    assert (mistyped.failed, mistyped.check.failed) == (True, True)


def test_verify_is_as_strict_as_the_session(shop: Path) -> None:
    options = CheckOptions(compiler_options={"noUnusedParameters": True}, forbid_suppressions=True)
    silenced = Candidate(files={"src/quiet.ts": "// @ts-ignore\nexport const quiet: string = 1;\n"})
    with Session(shop, options) as session:
        unused = session.verify(pricing("cents * 2"), VerifyOptions(forbid_suppressions=True))
        assert [error.code for error in unused.check.new_diagnostics] == ["TS6133"]
        assert session.verify(silenced).check.failed


def test_verify_tests_a_child_with_its_parent(shop: Path) -> None:
    with Session(shop) as session:
        parent = session.check(pricing("0"))
        child = session.verify(Candidate(files={"notes.md": ""}), VerifyOptions(test_baseline=True), parent=parent)
    assert child.failed
    assert child.new_failures == [TestId(str(shop / "test/cart.test.js"), "a cart adds up its lines")]


def test_tests_that_cannot_run_judge_nothing(shop: Path) -> None:
    (shop / "package.json").write_text('{"type": "module", "scripts": {"test": "no-such-runner"}}')
    with Session(shop) as session:
        result = session.verify(GOLD, VerifyOptions(test_baseline=True))
    assert (result.outcome, result.score) == (Outcome.NOT_JUDGED, None)


def test_a_check_that_runs_out_of_time_is_not_judged(shop: Path) -> None:
    many = {f"src/m{at}.ts": f"export const m = [{at}].map(String);\n" for at in range(200)}
    with Session(shop, CheckOptions(timeout_ms=1)) as session:
        result = session.check(Candidate(files=many))
    assert (result.outcome, result.raw["error"]["code"]) == (Outcome.NOT_JUDGED, "timeout")


def test_a_command_that_is_killed_judges_nothing_and_is_started_again(shop: Path) -> None:
    with Session(shop) as session, ThreadPoolExecutor(1) as thread:
        before = descendants(os.getpid())
        parent = session.check(TAX)
        command = next(pid for pid in descendants(os.getpid()) if pid not in before)
        os.kill(command, signal.SIGSTOP)
        waiting = thread.submit(session.check, GOLD)
        with pytest.raises(concurrent.futures.TimeoutError):
            waiting.result(timeout=0.5)
        os.kill(command, signal.SIGKILL)
        assert waiting.result().outcome is Outcome.NOT_JUDGED
        assert session.check(MEND, parent=parent).passed


@pytest.mark.parametrize("ending", ["session.close(); input()", "pass", "os.kill(os.getpid(), 9)"])
def test_no_process_is_left_behind(shop: Path, ending: str) -> None:
    program = f"import os, veredicto; session = veredicto.Session(); session.check(''); print(); input(); {ending}"
    pipes = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-uc", program], cwd=shop, stdin=pipes, stdout=pipes, bufsize=0) as python:
        assert python.stdin and python.stdout
        python.stdout.readline()
        started = descendants(python.pid)
        assert len(started) >= 2
        python.stdin.write(b"\n")
        eventually(lambda: not set(started) & set(parents()))
        python.kill()


def test_bad_input_is_raised_with_its_cause(shop: Path, tmp_path: Path) -> None:
    with pytest.raises(VeredictoError, match="does not exist"):
        Session(tmp_path / "gone")
    with pytest.raises(VeredictoError, match="cannot start"), Session(shop, command=tmp_path / "gone") as session:
        session.check(GOLD)
    options = CheckOptions(compiler_options={"strikt": True})
    with pytest.raises(VeredictoError, match="strikt"), Session(shop, options) as session:
        session.check(GOLD)
    with pytest.raises(VeredictoError, match="closed"):
        session.check(GOLD)
    with pytest.raises(TypeError, match="needs a patch"):
        Candidate(patch=None)
    with pytest.raises(TypeError, match="must be str, not bytes"):
        Candidate(files={"a.ts": b""})  # type: ignore[dict-item]


def test_the_example_of_the_manual(shop: Path) -> None:
    example = (ROOT / "docs/PYTHON.md").read_text().split("```python\n")[1].split("\n```")[0]
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=shop, text=True)
    assert printed.strip() == example.rpartition("# ")[2]
