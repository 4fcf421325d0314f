"""Two local Ray nodes against one process. `npm run test:ray` runs this where the network has loopback alone."""

from __future__ import annotations

import contextlib
import os
import signal
import socket
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import GOLD, eventually, make_shop, parents, prediction, pricing, reports_in, swe_instance

from veredicto.grading import grade

pytestmark = pytest.mark.ray


@pytest.fixture
def cluster(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Ray must not be started with a way out"
    # Ray's sockets lie in this folder, so its path must be short.
    with tempfile.TemporaryDirectory() as home, socket.create_server(("127.0.0.1", 0)) as report_sink:
        # With this file, the head does not ask the clouds' metadata addresses where it runs.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        settings = {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{report_sink.getsockname()[1]}",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        import ray
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
        nodes = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
        try:
            nodes.add_node(**node)
            ray.init(address=nodes.address, _node_ip_address="127.0.0.1")
            assert len(ray.nodes()) == 2
            yield
        finally:
            ray.shutdown()
            nodes.shutdown()


def workers_grading(checkouts: Path) -> list[int]:
    """The parents of the `verify` commands that run in these checkouts."""
    found = []
    for process, parent in parents().items():
        with contextlib.suppress(OSError):
            is_verify = b"verify" in Path(f"/proc/{process}/cmdline").read_bytes().split(b"\0")
            if is_verify and Path(f"/proc/{process}/cwd").resolve().is_relative_to(checkouts):
                found.append(parent)
    return found


@pytest.mark.usefixtures("cluster")
def test_two_nodes_agree_with_one_process_also_when_a_worker_is_killed(tmp_path: Path, compiler: Path) -> None:
    checkouts = tmp_path / "checkouts"
    instances = [swe_instance(number, f"c{number}") for number in [1, 2]]
    for instance in instances:
        make_shop(checkouts / "acme__shop" / instance["base_commit"], compiler)
    patches = {"gold": GOLD, "idle": pricing("count * cents"), "mistyped": pricing("null")}
    predictions = [prediction(number, *it) for number in [1, 2] for it in patches.items()]

    def reports(name: str, *, ray: bool) -> object:
        summaries = grade(instances, predictions, checkouts=checkouts, output=tmp_path / name, ray=ray, progress=False)
        assert [summaries[model]["resolved_instances"] for model in patches] == [2, 0, 0]
        return reports_in(tmp_path / name)

    alone = reports("alone", ray=False)
    assert reports("on ray", ray=True) == alone
    with ThreadPoolExecutor(1) as thread:
        disturbed = thread.submit(reports, "disturbed", ray=True)
        eventually(lambda: len(workers_grading(checkouts)) == 2, seconds=180)
        os.kill(workers_grading(checkouts)[0], signal.SIGKILL)
        assert disturbed.result() == alone
    eventually(lambda: not workers_grading(checkouts))
