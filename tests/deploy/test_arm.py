"""Both programs cross-compiled for arm64 and run under qemu, beside x86."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from support import ALL_SCENES, CACHE, ROOT, Word, check_same_bytes, fresh_clone, need, run, worker


@pytest.fixture(scope="session", autouse=True)
def sysroot() -> Path:
    need("qemu-aarch64", "mmdebstrap", root=True)
    if os.uname().machine != "x86_64":
        pytest.skip("needs an x86 machine to compare with")
    packages = sorted(run(ROOT / "scripts/make-debian", "libraries").split())
    path = CACHE / f"arm64-{hashlib.sha256(str(packages).encode()).hexdigest()[:8]}"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        run(ROOT / "scripts/make-debian", "sysroot", path)
    return path


@pytest.fixture(scope="module")
def key(tileray: Path, scratch: Path) -> str:
    flag = f"--key={scratch}/arm.pem"
    run(tileray, "keygen", flag)
    return flag


@pytest.fixture(scope="module")
def arm(sysroot: Path, scratch: Path) -> list[Word]:
    """The command that runs tileray."""
    clone = fresh_clone(scratch / "arm")
    run("cmake", "--preset=release", "--toolchain=scripts/cmake/arm64.cmake", f"-DCMAKE_SYSROOT={sysroot}", "-DBUILD_TESTING=OFF",
        cwd=clone)
    run("cmake", "--build", "build", "--parallel", os.cpu_count() or 1, "--target", "tileray", cwd=clone)
    # A Raspberry Pi 4's processor.
    return ["qemu-aarch64", "-cpu", "cortex-a72", "-L", sysroot, clone / "build/bin/tileray"]


def test_an_arm_coordinator_gives_the_bytes_of_x86(arm: list[Word], tileray: Path, folder: Path) -> None:
    check_same_bytes(tileray, lambda _: arm, folder)


@pytest.fixture(scope="module")
def arm_worker(arm: list[Word], key: str) -> Iterator[str]:
    with worker(*arm[:-1], f"{arm[-1]}-worker", key) as address:
        yield address


@pytest.mark.parametrize("scene", ALL_SCENES, ids=lambda path: path.stem)
def test_an_arm_worker_gives_the_bytes_of_x86(arm_worker: str, tileray: Path, key: str, scene: Path, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "tests/scenes/saved", tmp_path / "saved")
    folder = shutil.copytree(scene.parent, tmp_path / "scenes")
    # 16 bits show differences that 8 would round away.
    command: list[Word] = [tileray, scene.name, "96", "72", "--antialias", "--bits=16"]
    run(*command, "--output=x86.ppm", cwd=folder)
    run(*command, "--output=arm.ppm", f"--workers={arm_worker}", key, "--report=report.json", cwd=folder)
    assert [entry["cpu_level"] for entry in json.loads((folder / "report.json").read_text())["workers"]] == ["neon"]
    x86, arm = ((folder / name).read_bytes() for name in ("x86.ppm", "arm.ppm"))
    assert sum(a != b for a, b in zip(x86, arm, strict=True)) == 0
