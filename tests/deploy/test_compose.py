"""The image, built by the one command from a fresh clone: under Compose, and as Kubernetes would run it."""

import contextlib
import os
import re
import shutil
import socket
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from conftest import Product
from containers import container, inspect, logs
from support import NOBODY, PRESET, ROOT, Render, Word, attempt, check_result, fresh_clone, need, run, running, wait_for

PROJECT = f"tileray-test-{os.getpid()}"
IMAGE = PROJECT

# First, so that without Docker nothing is built.
pytestmark = pytest.mark.usefixtures("debian")


@dataclass(frozen=True)
class Cluster:
    clone: Path
    compose: list[Word]
    env: dict[str, Word]

    def render_command(self, *arguments: Word) -> list[Word]:
        return [self.clone / "deploy/render-in-docker", "--scale=3", *arguments]

    def start(self, folder: Path) -> list[str]:
        run(*self.render_command("--version"), env=self.env, cwd=folder)
        return self.workers()

    def workers(self) -> list[str]:
        labels = (f"--filter=label=com.docker.compose.{label}" for label in (f"project={PROJECT}", "service=worker"))
        return run("docker", "ps", "--quiet", *labels).split()


def lend_compiler_cache(clone: Path, since: float) -> None:
    """Copies the entries that the build outside Docker used, to spare a second compilation."""
    cache = Path(run("ccache", "--get-config=cache_dir").strip())
    for entry in cache.glob("?/**/*[MR]"):
        with contextlib.suppress(FileNotFoundError):
            if entry.stat().st_mtime >= since:
                copy = clone / ".ccache" / entry.relative_to(cache)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(entry, copy)


@pytest.fixture(scope="module")
def checkout(debian: str, product: Product, scratch: Path) -> Iterator[Cluster]:
    need("ccache")
    compose: list[Word] = ["docker", "compose"]
    if attempt(*compose, "version").returncode != 0:
        need("docker-compose")
        compose = ["docker-compose"]
    clone = fresh_clone(scratch / "compose")
    lend_compiler_cache(clone, product.build_began)
    env: dict[str, Word] = {"COMPOSE_PROJECT_NAME": PROJECT, "TILERAY_IMAGE": IMAGE}
    env |= {"TILERAY_BASE": debian, "TILERAY_PRESET": PRESET}
    if os.geteuid() == 0:
        env["TILERAY_USER"] = f"{NOBODY}:{NOBODY}"
    yield Cluster(clone, [*compose, "-f", clone / "deploy/compose.yaml"], env)
    attempt("docker", "rmi", IMAGE, f"{IMAGE}-build")


@pytest.fixture
def cluster(checkout: Cluster) -> Iterator[Cluster]:
    yield checkout
    print(run(*checkout.compose, "logs", env=checkout.env))
    run(*checkout.compose, "down", "--volumes", "--remove-orphans", env=checkout.env)


def test_one_command_renders_into_the_users_folder(cluster: Cluster, folder: Path, short_render: Render) -> None:
    run(*cluster.render_command(*short_render.arguments), env=cluster.env, cwd=folder)
    check_result(folder, short_render)
    assert (folder / "variety.ppm").stat().st_uid == folder.stat().st_uid
    workers = cluster.workers()
    assert len(workers) == 3
    for name in workers:
        assert run("docker", "port", name) == ""
        assert run("docker", "exec", name, "id", "-u").strip() != "0"
        wait_for("a health check", lambda: inspect(name, "{{.State.Health.Status}}") == "healthy")
    assert run("docker", "run", "--rm", IMAGE, "ls", "-A", "/etc/tileray") == ""
    assert attempt("docker", "run", "--rm", "--network=none", IMAGE).returncode == 2, "it must not serve without a key"


def test_a_render_outlives_a_kill_and_a_cut_and_uses_a_new_worker(cluster: Cluster, folder: Path, long_render: Render) -> None:
    killed, cut_off, _ = first_three = cluster.start(folder)
    # So slow that the render cannot end before the fourth has come.
    run("docker", "update", "--cpus=0.1", *first_three)
    with running(*cluster.render_command(*long_render.arguments), env=cluster.env, cwd=folder) as render:
        wait_for("all three to work", lambda: all(" frame " in logs(name) for name in first_three))
        wait_for("finished tiles", lambda: list(folder.glob("*.checkpoint/*.journal")))
        run("docker", "rm", "--force", killed)
        run("docker", "network", "disconnect", f"{PROJECT}_default", cut_off)
        run(*cluster.compose, "up", "--detach", "--no-recreate", "--scale", "worker=3", env=cluster.env)
        assert render.wait(timeout=600) == 0
    check_result(folder, long_render)
    assert inspect(cut_off, "{{len .NetworkSettings.Networks}}") == "0"
    [fourth] = set(cluster.workers()) - set(first_three)
    wait_for("the fourth's account", lambda: re.search(r"after [1-9]\d* results", logs(fourth)), seconds=30)


def test_a_client_without_the_key_gets_nothing(cluster: Cluster, folder: Path, short_render: Render) -> None:
    name = cluster.start(folder)[0]
    wait_for("the worker", lambda: "listening on" in logs(name))
    # On the worker's own loopback, since with no key tileray dials nothing else.
    client = ["docker", "run", "--rm", f"--network=container:{name}"]
    client += [f"--volume={folder}:/scenes", f"--user={folder.stat().st_uid}"]
    run(*client, IMAGE, "tileray", "keygen", "--key=other.pem")
    for key in ("", "other.pem"):
        command = ["tileray", *short_render.arguments, "--workers=127.0.0.1", "--wait=5"]
        result = attempt(*client, f"--env=TILERAY_KEY={key}", IMAGE, *command)
        assert result.returncode == 1 and "key" in result.stderr
        assert not (folder / "variety.ppm").exists()

    # tileray gives up on a stranger's certificate; this client does not look at it.
    address = inspect(name, "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}")
    for certificate in (None, folder / "other.pem"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        context.set_alpn_protocols(["h2"])
        if certificate:
            context.load_cert_chain(certificate)
        with socket.create_connection((address, 7700), timeout=60) as plain, contextlib.suppress(ssl.SSLError, ConnectionError):
            assert context.wrap_socket(plain).recv(1) == b""
    assert " frame " not in logs(name)


def test_the_build_stage_has_both_packages(checkout: Cluster, debian: str, product: Product) -> None:
    build = ["docker", "build", "--file=deploy/Dockerfile", f"--build-arg=BASE={debian}", f"--build-arg=PRESET={PRESET}"]
    # The name keeps the compilers' layer for the next run.
    run(*build, "--target=tools", "--tag=tileray-test-debian:tools", ".", cwd=checkout.clone)
    run(*build, "--target=build", f"--tag={IMAGE}-build", ".", cwd=checkout.clone)
    packages = run("docker", "run", "--rm", f"{IMAGE}-build", "ls", "/packages").split()
    assert set(packages) == {product.deb.name, product.tarball.name}


def as_pod(manifest: str, sources: dict[str, Path]) -> tuple[dict[str, Any], list[Word]]:
    """Its container, and the arguments with which `docker run` starts that as a kubelet would."""
    documents = pytest.importorskip("yaml").safe_load_all((ROOT / "deploy/kubernetes" / manifest).read_text())
    [pod] = (document["spec"]["template"]["spec"] for document in documents if "template" in document["spec"])
    [spec] = pod["containers"]
    return spec, [
        "--user={runAsUser}:{runAsGroup}".format(**pod["securityContext"]), "--read-only", "--cap-drop=ALL", "--no-healthcheck",
        f"--workdir={spec.get('workingDir', '/')}",
        *(f"--volume={sources[mount['name']]}:{mount['mountPath']}" for mount in spec["volumeMounts"]),
        *("--env={name}={value}".format(**variable) for variable in spec.get("env", [])),
        IMAGE, *spec["command"], *spec.get("args", []),
    ]


def test_the_kubernetes_containers_render_and_stop_cleanly(cluster: Cluster, tileray: Path, folder: Path) -> None:
    need(root=True)
    cluster.start(folder)
    sources = {"key": folder / "key", "scenes": folder, "tmp": folder}
    run(tileray, "keygen", f"--key={folder}/key/key.pem")
    (folder / "scene.pov").write_text("camera { location -3 * z } sphere { 0, 1 pigment { bozo } finish { ambient 1 } }")
    # What fsGroup does.
    run("chown", "-R", "0:7700", folder)
    run("chmod", "-R", "g+rwX", folder)
    network = f"--network={PROJECT}_default"
    worker, worker_arguments = as_pod("workers.yaml", sources)
    job, job_arguments = as_pod("render-job.yaml", sources)
    with container(network, "--network-alias=tileray-workers", "--cpus=1", *worker_arguments) as name:
        for probe in ("readinessProbe", "livenessProbe"):
            wait_for(probe, lambda: attempt("docker", "exec", name, *worker[probe]["exec"]["command"]).returncode == 0)
        assert ": 1 thread," in logs(name), "its threads must follow the CPU limit"
        run("docker", "run", "--rm", network, *job_arguments)
        run("docker", "stop", name)
        assert inspect(name, "{{.State.ExitCode}}") == "0"
    through_worker = (folder / "scene.png").read_bytes()
    run(tileray, *job["args"], cwd=folder)
    assert (folder / "scene.png").read_bytes() == through_worker
