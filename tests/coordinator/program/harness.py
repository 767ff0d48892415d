"""What the tests of the real programs share."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("TILERAY_BUILD", Path(__file__).resolve().parents[3] / "build"))
TILERAY = BUILD / "bin/tileray"
WORKER = BUILD / "bin/tileray-worker"
POVRAY_LINK = BUILD / "lib/tileray/bin/povray"
KILL_SWITCH = BUILD / "tests/kill-switch.so"
PATIENCE_S = 300

HEADER = "#version 3.7; global_settings { assumed_gamma 1 }\n"
SCENE = HEADER + """
#ifndef (Red) #declare Red = 1; #end
camera { location <0, 1, -4> look_at 0 }
light_source { <3, 5, -4> rgb 1 }
background { rgbt <0.2, 0.4, 0.7, 0.5> }
plane { y, -1 pigment { checker rgb 0.9, rgb 0.2 scale 1.37 translate 0.11 } }
sphere { x * clock, 1 pigment { rgb <Red, 0.4, 0.1> } finish { phong 0.6 reflection 0.3 } }
"""


def wait_until(condition: Callable[[], object]) -> None:
    """For what gives no event to wait on, such as a file that appears."""
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


class ProgramTest(unittest.TestCase):
    """Runs programs in a folder of their own, which holds scene.pov, and away from the user's settings."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {
            name: value for name, value in os.environ.items()
            if not name.startswith(("TILERAY_", "XDG_")) and name != "POVINI"
        } | {"HOME": str(self.home)}
        self.write("scene.pov", SCENE)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def report(self, name: str = "report.json") -> Any:
        return json.loads(self.read(name))

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def start(self, *command: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
        usual: dict[str, Any] = {
            "cwd": self.folder, "env": self.environment, "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = self.enterContext(subprocess.Popen(command, **(usual | options)))
        self.addCleanup(process.kill)
        return process

    def finish(self, process: "subprocess.Popen[bytes]", status: int = 0) -> tuple[bytes, str]:
        """Returns its standard output and standard error."""
        output, errors = process.communicate(timeout=PATIENCE_S)
        text = (errors or b"").decode(errors="replace")
        self.assertEqual(process.returncode, status, text)
        return output, text

    def tileray(self, *arguments: str, status: int = 0, **options: Any) -> tuple[bytes, str]:
        return self.finish(self.start(TILERAY, *arguments, **options), status)

    def start_workers(self, count: int) -> str:
        """Returns their addresses, as --workers takes them."""
        workers = [self.start(WORKER, "--listen=127.0.0.1:0", "--threads=1", stderr=subprocess.DEVNULL)
                   for _ in range(count)]
        return ",".join(first_line(worker).split()[-1] for worker in workers)


def first_line(process: "subprocess.Popen[bytes]") -> str:
    assert process.stdout is not None
    return process.stdout.readline().decode()
