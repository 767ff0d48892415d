"""The .deb and the tarball, each in a container that has nothing else."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import pytest
from conftest import Product
from containers import container, debian_image
from support import ROOT, Render, attempt, best_cpu_level, check_result, run, wait_for

# The oldest Debian that its mirrors still carry.
OLD_RELEASE = "bullseye"


@pytest.fixture(scope="session")
def old_debian() -> str:
    return debian_image(OLD_RELEASE)


@contextlib.contextmanager
def machine(image: str, package: Path, folder: Path, *options: str, command: str = "exec sleep infinity") -> Iterator[str]:
    mounts = [f"--volume={package}:/{package.name}:ro", f"--volume={folder}:/scenes", "--workdir=/scenes"]
    with container(*mounts, "--env=DEBIAN_FRONTEND=noninteractive", *options, image, "sh", "-ec", command) as name:
        yield name


def check_renders_as_its_owner(name: str, prefix: str, folder: Path, expected: Render) -> None:
    """With a key, through a worker, and through the povray link."""
    as_owner = [f"--user={folder.stat().st_uid}", "--env=HOME=/scenes", name]
    execute = ["docker", "exec", *as_owner]
    run(*execute, f"{prefix}/bin/tileray", "keygen")
    run("docker", "exec", "--detach", *as_owner, f"{prefix}/bin/tileray-worker")
    wait_for("the worker", lambda: attempt(*execute, f"{prefix}/bin/tileray-worker", "--check").returncode == 0)
    run(*execute, f"{prefix}/bin/tileray", *expected.arguments, "--workers=localhost")
    assert [entry["cpu_level"] for entry in check_result(folder, expected)] == [best_cpu_level()]
    run(*execute, f"{prefix}/lib/tileray/bin/povray", "+Ivariety.pov", "+W32", "+H24", "+FE")
    assert (folder / "variety.exr").exists()


def test_the_deb_brings_all_it_needs(debian: str, product: Product, folder: Path, short_render: Render) -> None:
    with machine(debian, product.deb, folder) as name:
        install = ["docker", "exec", name, "apt-get", "install", "--yes", "--no-install-recommends"]
        run("docker", "exec", name, "apt-get", "update")
        run(*install, f"/{product.deb.name}")
        assert "not found" not in run("docker", "exec", name, "sh", "-c", "ldd /usr/bin/tileray-worker /usr/lib/tileray/*.so")
        assert run("dpkg-deb", "--field", product.deb, "Recommends").strip() == "povray-includes"
        run(*install, "povray-includes")
        check_renders_as_its_owner(name, "/usr", folder, short_render)
        run("docker", "exec", name, "sh", "-c", "dpkg --purge tileray && test ! -e /usr/lib/tileray")


def test_systemd_runs_the_unit(debian: str, product: Product, folder: Path, short_render: Render) -> None:
    boot = f"""
        apt-get update && apt-get install --yes --no-install-recommends systemd /{product.deb.name}
        mount -t cgroup2 none /sys/fs/cgroup
        mount --make-shared /run
        exec /lib/systemd/systemd --unit=basic.target
    """
    # The unit's sandbox is made of mounts.
    options = ["--cap-add=SYS_ADMIN", "--security-opt=apparmor=unconfined", "--cgroupns=private", "--tmpfs=/run",
               "--env=container=docker"]
    with machine(debian, product.deb, folder, *options, command=boot) as name:
        def shell(command: str) -> str:
            return run("docker", "exec", name, "sh", "-ec", command).strip()

        def worker_after(earlier: str) -> str:
            """The process of a worker that answers."""
            wait_for("a new worker", lambda: shell(main_process) not in (earlier, "0"))
            wait_for("its answer", lambda: shell("tileray-worker --check && echo yes || true"))
            return shell(main_process)

        main_process = "systemctl show --value --property=MainPID tileray-worker"
        wait_for("systemd", lambda: shell("systemctl is-active basic.target || true") == "active", seconds=900)
        shell("tileray keygen && install -D -m 600 ~/.config/tileray/key.pem /etc/tileray/key.pem")
        shell("echo 'TILERAY_WORKER_FLAGS=\"--threads=3 --cache_mb=10\"' >/etc/default/tileray-worker")
        shell("systemctl enable --now tileray-worker")
        first = worker_after("0")
        assert shell(f"stat --format=%u /proc/{first}") != "0"
        assert shell(f"grep ^Seccomp_filters: /proc/{first}/status") != shell("grep ^Seccomp_filters: /proc/1/status")

        shell(f"kill -KILL {first}")
        restarted = worker_after(first)
        shell(f"dpkg --install /{product.deb.name} && systemctl is-active tileray-worker")
        upgraded = worker_after(restarted)

        run(ROOT / "deploy/tarball/copy-includes", folder)
        shell(f"tileray {' '.join(short_render.arguments)} --workers=localhost --library_path=share/tileray/include")
        assert [entry["threads"] for entry in check_result(folder, short_render)] == [3]
        shell(f"dpkg --purge tileray && test ! -e /proc/{upgraded}")


def test_the_tarball_runs_on_an_older_system(old_debian: str, product: Product, folder: Path, short_render: Render) -> None:
    with machine(old_debian, product.tarball, folder, "--network=none", f"--user={folder.stat().st_uid}") as name:
        run("docker", "exec", name, "tar", "-xf", f"/{product.tarball.name}")
        check_renders_as_its_owner(name, f"/scenes/{product.tarball.name.removesuffix('.tar.gz')}", folder, short_render)
