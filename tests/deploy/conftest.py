"""What is built once for a whole run, and the closing line."""

import os
import resource
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from containers import debian_image
from support import NOBODY, PRESET, SCENES, Render, fresh_clone, need, run


@dataclass(frozen=True)
class Product:
    """All that is left of a fresh clone, once it has been built and deleted."""

    prefix: Path
    deb: Path
    tarball: Path
    build_began: float


@pytest.fixture(scope="session")
def scratch() -> Iterator[Path]:
    """Unlike pytest's own folders, open to other users."""
    with tempfile.TemporaryDirectory(prefix="tileray-deploy-") as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def debian() -> str:
    return debian_image("bookworm")


@pytest.fixture(scope="session")
def product(scratch: Path) -> Product:
    need("git", "cmake", "ninja", "clang++-22", "dpkg-shlibdeps")
    began = time.time()
    if "TILERAY_BUILD" in os.environ:
        build = Path(os.environ["TILERAY_BUILD"])
    else:
        run("cmake", "--preset", PRESET, "-DBUILD_TESTING=OFF", cwd=fresh_clone(scratch / "clone"))
        build = scratch / "clone/build"
    run("cmake", "--build", build, "--parallel", os.cpu_count() or 1, "--target", "package", "tarball")
    run("cmake", "--install", build, "--prefix", scratch / "prefix")
    [deb] = (Path(shutil.move(file, scratch)) for file in build.glob("*.deb"))
    [tarball] = (Path(shutil.move(file, scratch)) for file in build.glob("*.tar.gz"))
    shutil.rmtree(scratch / "clone", ignore_errors=True)
    return Product(scratch / "prefix", deb, tarball, began)


@pytest.fixture(scope="session")
def tileray(product: Product) -> Path:
    return product.prefix / "bin/tileray"


def render_locally(tileray: Path, scratch: Path, width: int) -> Render:
    arguments = ["variety.pov", str(width), str(width * 3 // 4), "--antialias"]
    run(tileray, *arguments, f"--output={scratch}/local.ppm", cwd=SCENES)
    picture = (scratch / "local.ppm").read_bytes()
    levels = len(set(picture))
    assert levels > 200
    return Render([*arguments, "--report=report.json"], picture)


@pytest.fixture(scope="session")
def short_render(tileray: Path, scratch: Path) -> Render:
    return render_locally(tileray, scratch, 160)


@pytest.fixture(scope="session")
def long_render(tileray: Path, scratch: Path) -> Render:
    """Large enough, on this machine, to be interrupted."""
    width = 400
    while True:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        render = render_locally(tileray, scratch, width)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        if seconds >= 7:
            return render
        width = int(width * (9 / seconds) ** 0.5)


@pytest.fixture
def folder(scratch: Path) -> Path:
    """A user's folder of scenes: nobody's if the tests run as root."""
    path = Path(tempfile.mkdtemp(prefix="my scenes ", dir=scratch))
    shutil.copytree(SCENES, path, dirs_exist_ok=True)
    if os.geteuid() == 0:
        os.chown(path, NOBODY, NOBODY)
    return path


def pytest_unconfigure(config: pytest.Config) -> None:
    reporter = config.pluginmanager.getplugin("terminalreporter")
    passed, failed, errors, skipped = (len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
