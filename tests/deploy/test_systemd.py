"""The installed unit, by systemd's own checks and by its command line."""

import configparser
import shutil
import string
from pathlib import Path

import pytest
from conftest import Product
from support import Render, attempt, check_result, need, run, worker

UNIT = "lib/systemd/system/tileray-worker.service"


@pytest.fixture(scope="session", autouse=True)
def systemd() -> None:
    need("systemd-analyze")


def test_the_unit_verifies(product: Product, tmp_path: Path) -> None:
    # A root that has systemd's own units, and tileray where a package puts it.
    shutil.copytree("/lib/systemd/system", tmp_path / "usr/lib/systemd/system", symlinks=True)
    shutil.copytree(product.prefix, tmp_path / "usr", symlinks=True, dirs_exist_ok=True)
    result = attempt("systemd-analyze", "verify", f"--root={tmp_path}", "--recursive-errors=no", "tileray-worker.service",
                     env={"MANPATH": product.prefix / "share/man"})
    assert (result.returncode, result.stdout + result.stderr) == (0, "")


def test_the_unit_is_hardened(product: Product) -> None:
    # An exposure of 1.5 at most, of 10.
    run("systemd-analyze", "security", "--offline=true", "--threshold=15", product.prefix / UNIT)


def test_the_units_command_serves_with_its_credential(product: Product, folder: Path, short_render: Render) -> None:
    tileray = product.prefix / "bin/tileray"
    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read(product.prefix / UNIT)
    key = folder / unit["Service"]["LoadCredential"].split(":")[0]
    run(tileray, "keygen", f"--key={key}")
    values = {"CREDENTIALS_DIRECTORY": folder, "TILERAY_WORKER_FLAGS": "--threads=3"}
    command = [string.Template(word).substitute(values) for word in unit["Service"]["ExecStart"].split()]
    with worker(*command, env={"PATH": tileray.parent}) as address:
        run(tileray, *short_render.arguments, f"--workers={address}", f"--key={key}", cwd=folder)
    assert [entry["threads"] for entry in check_result(folder, short_render)] == [3]
