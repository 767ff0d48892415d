"""Workers over ssh, in containers that have sshd and nothing else."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import Product
from containers import container, debian_image, image_with, inspect
from support import Render, Word, attempt, check_result, need, run, running, wait_for

SSHD = """
    mkdir -p /run/sshd /etc/keys && printf %s "$HOST_KEY" >/etc/keys/host && chmod 600 /etc/keys/host
    echo "$USER_KEY" >/etc/keys/me && useradd --create-home --password '*' --shell "$LOGIN_SHELL" me
    exec /usr/sbin/sshd -D -e -f /dev/null -h /etc/keys/host -p 2222 \
        -o AuthorizedKeysFile=/etc/keys/%u -o "AllowTcpForwarding=$JUMP"
"""


@dataclass(frozen=True)
class Lab:
    """`old` is Debian 11, `new` Debian 13, and `hidden` can be named only from `jump`."""

    containers: dict[str, str]
    env: dict[str, Word]

    def shell(self, host: str, command: str) -> str:
        return run("docker", "exec", "--user=root", self.containers[host], "sh", "-c", command)

    def processes(self, host: str) -> dict[int, str]:
        """Those of the user."""
        listing = self.shell(host, """for p in /proc/[0-9]*; do
            [ "$(stat -c %U $p)" = me ] && echo "${p#/proc/} $(cat $p/comm)"; done 2>/dev/null; true""")
        return {int(line.split()[0]): line.partition(" ")[2] for line in listing.splitlines()}

    def has_frame(self, host: str) -> bool:
        return "fetched" in self.shell(host, "cat /tmp/tileray-*/*.log; true")


WORKERS = "--workers=ssh://old,ssh://me@new:2222,ssh://hidden"


@contextlib.contextmanager
def network() -> Iterator[str]:
    name = run("docker", "network", "create", "--internal", f"tileray-ssh-{os.urandom(4).hex()}").strip()
    try:
        yield name
    finally:
        run("docker", "network", "rm", name)


@pytest.fixture
def lab(scratch: Path) -> Iterator[Lab]:
    need("ssh", "ssh-keygen")
    old, new = (image_with(debian_image(release), "openssh-server") for release in ("bullseye", "trixie"))
    keys = Path(tempfile.mkdtemp(dir=scratch))
    for name in ("host", "user"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys / name)
    (keys / "known_hosts").write_text("lab " + (keys / "host.pub").read_text())
    with contextlib.ExitStack() as stack:
        front, back = stack.enter_context(network()), stack.enter_context(network())
        containers, config = {}, ""
        for name, image, net in (("old", old, front), ("new", new, front), ("jump", old, front), ("hidden", new, back)):
            variables = {"HOST_KEY": (keys / "host").read_text(), "USER_KEY": (keys / "user.pub").read_text(),
                         "JUMP": "yes" if name == "jump" else "no", "LOGIN_SHELL": "/bin/sh" if name == "old" else "/bin/bash"}
            containers[name] = stack.enter_context(container(
                "--init", f"--network={net}", f"--network-alias={name}", *(f"--env={k}={v}" for k, v in variables.items()),
                image, "sh", "-ec", SSHD))
            if net == front:
                address = inspect(containers[name], "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}")
                config += f"Host {name}\nHostName {address}\n"
        run("docker", "network", "connect", back, containers["jump"])
        (keys / "config").write_text(f"""{config}
            Host hidden*
            HostName hidden
            ProxyJump jump
            Host *
            User me
            Port 2222
            HostKeyAlias lab
            IdentityFile {keys}/user
            IdentityAgent none
            UserKnownHostsFile {keys}/known_hosts
            GlobalKnownHostsFile /dev/null
        """)
        for name in containers:
            wait_for("sshd", lambda: attempt("ssh", "-F", keys / "config", "-o", "BatchMode=yes", name, "true").returncode == 0)
        yield Lab(containers, {"TILERAY_SSH": f"ssh -F {keys}/config", "TILERAY_WORKER_FLAGS": "--threads=1"})


def test_bare_hosts_give_the_same_bytes_and_keep_no_process(lab: Lab, tileray: Path, folder: Path, long_render: Render) -> None:
    env = lab.env | {"TILERAY_WORKER_FLAGS": "--threads=1 --idle_seconds=5"}
    run(tileray, "status", WORKERS, env=env)
    run(tileray, *long_render.arguments, WORKERS, env=env, cwd=folder)
    assert len(check_result(folder, long_render)) == 3
    wait_for("the workers to leave", lambda: not any(lab.processes(host) for host in lab.containers))


def test_a_render_outlives_a_killed_host_and_a_cut_ssh(lab: Lab, tileray: Path, folder: Path, long_render: Render) -> None:
    run(tileray, "status", WORKERS, env=lab.env)
    with running(tileray, *long_render.arguments, WORKERS, env=lab.env, cwd=folder, stderr=subprocess.PIPE) as render:
        wait_for("all three to work", lambda: all(lab.has_frame(host) for host in ("old", "new", "hidden")))
        run("docker", "kill", lab.containers["old"])
        lab.shell("jump", f"kill -KILL {' '.join(map(str, lab.processes('jump')))}")
        _, said = render.communicate(timeout=900)
    assert render.returncode == 0, said
    assert "lost worker ssh://old" in said and "ssh://hidden is back" in said
    check_result(folder, long_render)


def test_a_worker_drops_the_job_of_a_coordinator_that_is_cut_off(lab: Lab, tileray: Path, folder: Path) -> None:
    with running(tileray, "variety.pov", 8000, 6000, "--antialias", "--workers=ssh://hidden", env=lab.env, cwd=folder):
        wait_for("the job", lambda: lab.has_frame("hidden"))
        lab.shell("jump", f"kill -STOP {' '.join(map(str, lab.processes('jump')))}")
        wait_for("its end", lambda: "dropped" in lab.shell("hidden", "cat /tmp/tileray-*/*.log"))


def test_forty_hosts_get_through_one_jump_host(lab: Lab, tileray: Path) -> None:
    run(tileray, "status", "--workers=ssh://hidden", env=lab.env)
    table = run(tileray, "status", "--workers=" + ",".join(f"ssh://hidden{n}" for n in range(40)), env=lab.env)
    assert table.count("idle") == 40


def test_the_tarball_sends_its_own_worker(lab: Lab, product: Product, folder: Path, short_render: Render) -> None:
    run("tar", "-xf", product.tarball, "-C", folder)
    [program] = folder.glob("*/bin/tileray")
    run(program, *short_render.arguments, "--workers=ssh://old", env=lab.env, cwd=folder)
    check_result(folder, short_render)
