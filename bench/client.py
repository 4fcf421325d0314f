"""What the Python client adds to a candidate: its time beside that of a bare pipe to the same command."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import IO

import veredicto


def through_pipe(lines: IO[bytes], answers: IO[bytes], candidate: object) -> float:
    line = f"{json.dumps(candidate)}\n".encode()
    start = time.perf_counter()
    lines.write(line)
    lines.flush()
    answer = answers.readline()
    took = (time.perf_counter() - start) * 1000
    return took - float(json.loads(answer)["summary"]["checkedMs"])


def through_client(session: veredicto.Session, files: dict[str, str]) -> float:
    start = time.perf_counter()
    result = session.check(veredicto.Candidate(files=files))
    took = (time.perf_counter() - start) * 1000
    return took - float(result.raw["summary"]["checkedMs"])


def main(command: str, config: str, typescript: str, candidates: str) -> None:
    flags = ["check", "--project", config, "--typescript", typescript, "--candidates", "-", "--format", "ndjson"]
    pipe = subprocess.Popen([command, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with pipe, veredicto.Session(config, typescript=typescript, command=command) as session:
        assert pipe.stdin and pipe.stdout
        pairs = [
            (through_pipe(pipe.stdin, pipe.stdout, it), through_client(session, it["files"]))
            for it in json.loads(Path(candidates).read_text())
        ]
    sides = list(zip(*pairs[1:], strict=True))
    print(json.dumps([[average(side) for side in sides] for average in (statistics.median, statistics.mean)]))


main(*sys.argv[1:])
