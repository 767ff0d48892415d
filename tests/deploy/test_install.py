"""`cmake --install` from a fresh clone, and the tarball on this machine."""

import os
import re
from pathlib import Path

import pytest
from conftest import Product
from support import PRESET, Render, attempt, best_cpu_level, check_result, need, run, worker


def test_renders_through_a_worker_on_the_best_cpu_level(product: Product, folder: Path, short_render: Render) -> None:
    with worker(product.prefix / "bin/tileray-worker") as address:
        run(product.prefix / "bin/tileray", *short_render.arguments, f"--workers={address}", cwd=folder)
    assert [entry["cpu_level"] for entry in check_result(folder, short_render)] == [best_cpu_level()]


def test_has_every_cpu_level(product: Product) -> None:
    if PRESET != "release" or best_cpu_level() == "neon":
        pytest.skip("needs the release preset, on x86")
    installed = {file.name for file in product.prefix.glob("lib/tileray/tracer-*")}
    assert installed == {"tracer-baseline.so", "tracer-avx2.so", "tracer-avx512.so"}


def test_the_povray_link_has_a_folder_of_its_own(product: Product, folder: Path) -> None:
    assert not list(product.prefix.glob("bin/povray*"))
    assert os.listdir(product.prefix / "lib/tileray/bin") == ["povray"]
    run(product.prefix / "lib/tileray/bin/povray", "+Ivariety.pov", "+W32", "+H24", "+FE", cwd=folder)
    assert (folder / "variety.exr").read_bytes().startswith(b"v/1\x01")


@pytest.mark.parametrize("program", ["tileray", "tileray-worker", "tileray-slurm"])
def test_the_man_page_has_every_flag_and_variable(product: Product, program: str) -> None:
    need("man")
    page = attempt("man", "--warnings", program, env={"MANPATH": product.prefix / "share/man", "MANWIDTH": 999, "LC_ALL": "C"})
    assert (page.returncode, page.stderr) == (0, "")
    names = re.compile(r"--[a-z_]+|TILERAY_[A-Z_]+")
    in_help = set(names.findall(run(product.prefix / "bin" / program, "--help")))
    assert in_help and in_help <= set(names.findall(page.stdout))


@pytest.mark.parametrize("shell, script", [("bash", "bash-completion/completions/tileray"),
                                           ("zsh", "zsh/vendor-completions/_tileray"), ("zsh", "zsh/site-functions/_tileray")])
def test_completions_are_installed(product: Product, shell: str, script: str) -> None:
    printed = run(product.prefix / "bin/tileray", "completions", shell)
    assert (product.prefix / "share" / script).read_text().strip() == printed.strip()


@pytest.fixture(scope="module")
def unpacked(product: Product, scratch: Path) -> Path:
    top = scratch / "some where"
    top.mkdir()
    run("tar", "-xf", product.tarball, "-C", top, "--strip-components=1")
    return top


def test_the_tarball_loads_no_library_of_the_system(unpacked: Path) -> None:
    files = [*unpacked.glob("libexec/*.elf"), *unpacked.glob("lib/tileray/*.so")]
    assert len(files) > 2
    for file in files:
        listing = run(unpacked / "libexec/tileray", "--library-path", unpacked / "lib/runtime", "--list", file)
        found = re.findall(r"=> (.*) \(0x", listing)
        assert found and all(path.startswith(str(unpacked)) for path in found), listing


def test_the_tarball_works_through_a_link(unpacked: Path, folder: Path, short_render: Render) -> None:
    (folder / "render").symlink_to(unpacked / "bin/tileray")
    with worker(unpacked / "bin/tileray-worker") as address:
        run("./render", *short_render.arguments, f"--workers={address}", cwd=folder)
    check_result(folder, short_render)


def test_the_tarball_has_the_licence_of_each_package_in_it(unpacked: Path) -> None:
    licences = unpacked / "share/tileray/licences"
    packages = set(re.findall(r"^(\S+) +\S+=\d\S*$", (licences / "SOURCES").read_text(), re.MULTILINE))
    assert packages >= {"libc6", "libstdc++6", "libssl3", "povray-includes", "fonts-povray"}
    assert all((licences / package).stat().st_size > 0 for package in packages)
