"""The wheel and `pip install git+file://`, in clean environments, after their checkout has gone."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from containers import container, debian_image, image_with
from support import CONDA_CACHE, PRESET, ROOT, Render, Word, check_same_bytes, fresh_clone, need, run

BUILD_ENV: dict[str, Word] = {"XDG_CACHE_HOME": CONDA_CACHE}
PIP_OPTIONS = ["--config-settings=cmake.define.TILERAY_ALL_CPU_LEVELS=OFF"] if PRESET == "daily" else []

RENDER = """
import sys, tileray
tileray.render("variety.pov", int(sys.argv[2]), int(sys.argv[3]), antialias=True, output="variety.ppm")
"""
NOTEBOOK = """
import base64, io, nbclient, nbformat.v4 as v4
from PIL import Image
scene = '''%%pov 400 300 --antialias --threads=1
#include "colors.inc"
background { Green }
camera { location -3 * z aperture 0.5 blur_samples 300 variance 0 } sphere { 0, 1 pigment { Red } finish { emission 1 } }'''
notebook = v4.new_notebook(cells=[v4.new_code_cell(text) for text in ("%load_ext tileray", scene, "%%pov\\n\\nsphere {}")])
nbclient.execute(notebook, allow_errors=True)
*progress, result = notebook.cells[1].outputs
assert "%" in "".join(output.text for output in progress if output.name == "stdout"), progress
image = Image.open(io.BytesIO(base64.b64decode(result.data["image/png"])))
assert (image.size, image.getpixel((0, 0)), image.getpixel((200, 150))) == ((400, 300), (0, 255, 0), (255, 0, 0))
error = notebook.cells[2].outputs[-1]
assert error.ename == "RenderError" and error.evalue.startswith("<scene>:2:"), error
"""
CALLERS = """
import ase.build, ase.io, vapory
from PIL import Image
made = ase.io.write("ethanol.pov", ase.build.molecule("CH3CH2OH"), povray_settings={"canvas_width": 160}).render()
assert Image.open(made).width == 160 and Image.open(made).getcolors(100) is None
scene = vapory.Scene(vapory.Camera("location", [0, 0, -3]), [vapory.Background("color", "Green")], included=["colors.inc"])
assert scene.render(width=8, height=6)[0, 0].tolist() == [0, 255, 0]
"""


@pytest.fixture(scope="module")
def wheel(scratch: Path) -> Path:
    need("git", "micromamba")
    clone = fresh_clone(scratch / "wheel")
    run("scripts/make-wheel", *PIP_OPTIONS, cwd=clone, env=BUILD_ENV)
    [made] = (file.rename(scratch / file.name) for file in clone.glob("dist/*.whl"))
    shutil.rmtree(clone)
    return made


@pytest.fixture(scope="module")
def programs(scratch: Path, wheel: Path) -> Path:
    """The bin folder of an environment that has the wheel."""
    run(sys.executable, "-m", "venv", scratch / "my env")
    run(scratch / "my env/bin/pip", "install", "--no-compile", wheel, "ase", "auditwheel", "ipykernel", "nbclient", "vapory")
    return scratch / "my env/bin"


def test_auditwheel_agrees_with_the_tag(wheel: Path, programs: Path) -> None:
    assert wheel.name.endswith("-py3-none-manylinux_2_28_x86_64.whl")
    verdict = " ".join(run(programs / "auditwheel", "show", wheel).split())
    [glibc] = re.findall(r'consistent with the following platform tag: "manylinux_2_(\d+)_x86_64"', verdict)
    assert int(glibc) <= 28


def test_the_command_gives_the_bytes_of_debians_build(programs: Path, tileray: Path, folder: Path) -> None:
    check_same_bytes(tileray, lambda _: [programs / "tileray"], folder)


@pytest.mark.parametrize("script", [NOTEBOOK, CALLERS], ids=["the magic in a kernel", "ASE and Vapory"])
def test_callers(programs: Path, folder: Path, script: str) -> None:
    run(programs / "python", "-c", script, cwd=folder, env={"PATH": programs, "HOME": folder})


def test_renders_on_a_bare_debian_11(wheel: Path, folder: Path, short_render: Render) -> None:
    image = image_with(debian_image("bullseye"), "python3-pip", "python3-pil")
    mounts = [f"--volume={wheel}:/{wheel.name}:ro", f"--volume={folder}:/scenes", "--workdir=/scenes", "--env=HOME=/scenes"]
    with container(*mounts, "--network=none", f"--user={folder.stat().st_uid}", image, "sleep", "infinity") as name:
        run("docker", "exec", name, "pip", "install", "--user", f"/{wheel.name}")
        run("docker", "exec", name, "python3", "-c", RENDER, *short_render.arguments)
    assert (folder / "variety.ppm").read_bytes() == short_render.picture


def test_pip_installs_from_git(scratch: Path, folder: Path, short_render: Render) -> None:
    need("git", "micromamba")
    run(sys.executable, "-m", "venv", scratch / "from-git")
    run(scratch / "from-git/bin/pip", "install", *PIP_OPTIONS, f"git+file://{ROOT}", env=BUILD_ENV)
    run(scratch / "from-git/bin/python", "-c", RENDER, *short_render.arguments, cwd=folder)
    assert (folder / "variety.ppm").read_bytes() == short_render.picture


def test_the_workflow_passes_actionlint() -> None:
    need("actionlint")
    run("actionlint", *ROOT.glob(".github/workflows/*"), cwd=ROOT)
