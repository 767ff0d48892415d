"""The README's two commands on other systems than Debian 12. Each takes a whole build."""

import os
import shutil
from pathlib import Path

import pytest
from containers import container, debian_image
from support import CONDA_CACHE, NOBODY, Word, check_same_bytes, fresh_clone, need, run

CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"


def check_commands(release: str, clone: Path, options: list[Word], tileray: Path, folder: Path) -> None:
    mounts = [f"--volume={path}:{path}" for path in (clone, folder)]
    with container("--init", *mounts, f"--workdir={clone}", *options, debian_image(release), "sleep", "infinity") as name:
        run("docker", "exec", name, "scripts/render", "examples/mirrors.pov", 800, 600)
        run(tileray, clone / "examples/mirrors.pov", 800, 600, f"--output={folder}/mirrors.ppm")
        assert (clone / "examples/mirrors.ppm").read_bytes() == (folder / "mirrors.ppm").read_bytes()
        built = clone / "build/bin/tileray"
        check_same_bytes(tileray, lambda where: ["docker", "exec", f"--workdir={where}", name, built], folder)
        # For the test of ssh, which logs in.
        run("docker", "exec", "--user=root", name, "usermod", "--shell=/bin/sh", "nobody")
        run("docker", "exec", name, "scripts/test")


def test_debian_13(scratch: Path, tileray: Path, folder: Path) -> None:
    check_commands("trixie", fresh_clone(scratch / "trixie"), [], tileray, folder)


def test_debian_11_without_root(scratch: Path, tileray: Path, folder: Path) -> None:
    need("micromamba", root=True)
    if os.uname().machine != "x86_64":
        pytest.skip("needs x86")
    clone = fresh_clone(scratch / "bullseye")
    # Mounted elsewhere, since that user cannot enter root's home.
    cache = CONDA_CACHE / "nobody"
    cache.mkdir(parents=True, exist_ok=True)
    run("chown", "-R", NOBODY, clone, cache)
    check_commands("bullseye", clone, [
        f"--user={NOBODY}", f"--env=HOME={folder}", "--env=XDG_CACHE_HOME=/cache", f"--volume={cache}:/cache",
        f"--volume={shutil.which('micromamba')}:/usr/local/bin/micromamba:ro", f"--volume={CERTIFICATES}:{CERTIFICATES}:ro",
    ], tileray, folder)
