"""The tests use the command that is built in this repository, and a real compiler."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from support import ROOT, make_shop


@pytest.fixture(scope="session", autouse=True)
def _own_command_and_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VEREDICTO_COMMAND", str(ROOT / "bin/veredicto"))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def compiler() -> Path:
    program = "import { compilerDir } from './__tests__/support/compilers.mjs'; console.log(compilerDir())"
    return Path(subprocess.check_output(["node", "--input-type=module", "-e", program], cwd=ROOT, text=True).strip())


@pytest.fixture
def shop(tmp_path: Path, compiler: Path) -> Path:
    return make_shop(tmp_path / "the shop", compiler)
