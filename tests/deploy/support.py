"""Commands, waits and skips that all the deployment tests use."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SCENES = HERE / "scenes"
ALL_SCENES = sorted([*SCENES.glob("*.pov"), *ROOT.glob("examples/*.pov"), *ROOT.glob("tests/scenes/keywords/*.pov")])
# Downloads that are kept from run to run.
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tileray-tests"
# Stands for a user's ~/.cache, with conda-forge's tools and their compiler cache.
CONDA_CACHE = (CACHE / "conda").resolve()
# "daily" is quicker: it builds only this machine's CPU level.
PRESET = os.environ.get("TILERAY_PRESET", "release")
NOBODY = 65534

Word = str | Path | int
T = TypeVar("T")


@dataclass(frozen=True)
class Render:
    """A command line for variety.pov, and the bytes that it gives with no workers."""

    arguments: list[str]
    picture: bytes


def environment(extra: Mapping[str, Word] | None = None) -> dict[str, str]:
    """Ours, less the settings of any cluster or job that the tester has."""
    dropped = ("TILERAY_", "SLURM_", "COMPOSE_", "LC_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    # ccache hashes the locale, and this is the Dockerfile's.
    return kept | {"LANG": "C.UTF-8"} | {name: str(value) for name, value in (extra or {}).items()}


def attempt(*command: Word, env: Mapping[str, Word] | None = None, **options: Any) -> "subprocess.CompletedProcess[str]":
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    return subprocess.run(list(map(str, command)), env=environment(env), capture_output=True, text=True, timeout=7200, **options)


def run(*command: Word, **options: Any) -> str:
    """Returns the standard output of a command that must succeed."""
    result = attempt(*command, **options)
    if result.returncode != 0:
        pytest.fail(f"{result.args} exited with {result.returncode}:\n{result.stdout[-4000:]}\n{result.stderr[-4000:]}")
    return result.stdout


@contextlib.contextmanager
def running(*command: Word, env: Mapping[str, Word] | None = None, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    process = subprocess.Popen(list(map(str, command)), env=environment(env), stdin=subprocess.DEVNULL, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(timeout=20)
        finally:
            process.kill()


@contextlib.contextmanager
def worker(*command: Word, **options: Any) -> Iterator[str]:
    """Runs a worker on a free loopback port, and gives its address."""
    with running(*command, "--listen=127.0.0.1:0", stdout=subprocess.PIPE, **options) as process:
        assert process.stdout
        banner = process.stdout.readline()
        assert banner.startswith("listening on ")
        yield banner.split()[-1]


def wait_for(what: str, look: Callable[[], T | None], seconds: float = 180) -> T:
    """For states of other programs, which announce nothing."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


def need(*tools: str, root: bool = False) -> None:
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        pytest.skip(f"needs {', '.join(missing)}")
    if root and os.geteuid() != 0:
        pytest.skip("needs root")


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
    return ports


def fresh_clone(folder: Path) -> Path:
    run("git", "clone", "--quiet", ROOT, folder)
    return folder


def best_cpu_level() -> str:
    """By glibc's reckoning, not tileray's."""
    if os.uname().machine != "x86_64":
        return "neon"
    levels = run("/lib64/ld-linux-x86-64.so.2", "--help")
    return "avx512" if "x86-64-v4 (supported" in levels else "avx2" if "x86-64-v3 (supported" in levels else "baseline"


def check_result(folder: Path, expected: Render) -> list[dict[str, Any]]:
    """Checks the picture in `folder`, and returns the workers that had a part in it."""
    same = (folder / "variety.ppm").read_bytes() == expected.picture
    assert same, "the picture differs from a local render"
    workers = [entry for entry in json.loads((folder / "report.json").read_text())["workers"] if entry["pixels"]]
    assert workers and all(entry["address"] != "local" for entry in workers)
    return workers


def check_same_bytes(tileray: Path, other_in: Callable[[Path], list[Word]], folder: Path) -> None:
    """Renders every small scene with `tileray`, and with the command that runs another build in a given folder."""
    for source in (ROOT / "tests/scenes", ROOT / "examples", SCENES):
        shutil.copytree(source, folder / "all" / source.relative_to(ROOT))
    run("chmod", "-R", "a+w", folder / "all")
    different = []
    for original in ALL_SCENES:
        scene = folder / "all" / original.relative_to(ROOT)
        # 16 bits show differences that 8 would round away.
        arguments: list[Word] = [scene.name, 96, 72, "--antialias", "--bits=16"]
        # First, since it may be a user who cannot replace the files that a scene writes for root.
        run(*other_in(scene.parent), *arguments, "--output=other.ppm", cwd=scene.parent)
        run(tileray, *arguments, "--output=ours.ppm", cwd=scene.parent)
        if scene.with_name("ours.ppm").read_bytes() != scene.with_name("other.ppm").read_bytes():
            different.append(scene.name)
    assert not different, different
