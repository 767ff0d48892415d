"""The manifests, against a real API server. No pod runs here: test_compose.py runs their containers."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from support import CACHE, ROOT, Word, attempt, free_ports, need, run, running, wait_for

MANIFESTS = ROOT / "deploy/kubernetes"
STRICTLY = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"]


def find_programs() -> list[str]:
    names = ["etcd", "kube-apiserver", "kubectl"]
    path = f"{os.environ['PATH']}:{CACHE}/kubernetes/bin"
    if not all(shutil.which(name, path=path) for name in names):
        need("micromamba")
        run("micromamba", "create", "--yes", "--prefix", CACHE / "kubernetes", "--override-channels", "--channel=conda-forge",
            "etcd", "kubernetes-server", "kubernetes-client")
    return [str(shutil.which(name, path=path)) for name in names]


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory: pytest.TempPathFactory) -> Iterator[list[Word]]:
    """The start of a command for a namespace that admits only restricted pods."""
    need("openssl")
    etcd, api_server, client = find_programs()
    state = tmp_path_factory.mktemp("kubernetes")
    store_port, peer_port, port = free_ports(3)
    store, peer = f"http://127.0.0.1:{store_port}", f"http://127.0.0.1:{peer_port}"
    token = os.urandom(16).hex()
    (state / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    run("openssl", "genrsa", "-out", state / "signing.key", 2048)
    command: list[Word] = [client, "--kubeconfig=/dev/null", f"--server=https://127.0.0.1:{port}", f"--token={token}",
                           f"--certificate-authority={state}/apiserver.crt", f"--cache-dir={state}/cache", "--namespace=render"]
    with (
        (state / "log").open("w") as log,
        running(etcd, f"--data-dir={state}/etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}",
                f"--listen-peer-urls={peer}", "--unsafe-no-fsync", stdout=log, stderr=subprocess.STDOUT),
        running(api_server, f"--etcd-servers={store}", f"--cert-dir={state}", f"--secure-port={port}", "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
                f"--token-auth-file={state}/tokens", f"--service-account-key-file={state}/signing.key",
                f"--service-account-signing-key-file={state}/signing.key", "--service-account-issuer=https://localhost",
                stdout=log, stderr=subprocess.STDOUT),
    ):
        wait_for(f"the API server (see {log.name})", lambda: attempt(*command, "get", "--raw=/readyz").returncode == 0)
        run(*command, "create", "namespace", "render")
        run(*command, "label", "namespace", "render", "pod-security.kubernetes.io/warn=restricted")
        yield command


@pytest.fixture(scope="module")
def accepted(kubectl: list[Word]) -> dict[str, Any]:
    """By kind, as the server would store them."""
    items = json.loads(run(*kubectl, "apply", "--kustomize", MANIFESTS, *STRICTLY, "--output=json"))["items"]
    return {item["kind"]: item for item in items}


def test_the_manifests_pass_strict_validation(accepted: dict[str, Any]) -> None:
    assert set(accepted) == {"Service", "Deployment", "Job"}


@pytest.mark.parametrize("right, wrong, complaint", [
    ("readinessProbe", "readynessProbe", "unknown field"),
    ("runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
])
def test_the_server_would_notice_a_mistake(kubectl: list[Word], right: str, wrong: str, complaint: str) -> None:
    manifest = (MANIFESTS / "workers.yaml").read_text().replace(right, wrong)
    result = attempt(*kubectl, "apply", "--filename=-", *STRICTLY, input=manifest)
    assert result.returncode != 0 and complaint in result.stderr


def test_the_names_that_the_server_does_not_check_agree(accepted: dict[str, Any]) -> None:
    service = accepted["Service"]
    workers, job = (accepted[kind]["spec"]["template"] for kind in ("Deployment", "Job"))
    assert service["spec"]["clusterIP"] == "None"
    assert service["spec"]["selector"].items() <= workers["metadata"]["labels"].items()
    assert not service["spec"]["selector"].items() <= job["metadata"]["labels"].items()
    [render], [worker] = job["spec"]["containers"], workers["spec"]["containers"]
    assert {"name": "TILERAY_WORKERS", "value": service["metadata"]["name"]} in render["env"]
    assert render["image"] == worker["image"]
    for pod in (workers, job):
        [secret] = (volume["secret"]["secretName"] for volume in pod["spec"]["volumes"] if "secret" in volume)
        assert f"kubectl create secret generic {secret} --from-file=key.pem=" in Path(ROOT, "docs/deploy.md").read_text()
