"""One small picture of a scene from either program, under a limit of CPU time."""

import hashlib
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import assets
import cases

WORK = cases.WORK / "differential"
ASSETS = WORK / "assets"
POVRAY_CPU_S = 1
OUR_CPU_S = 10
ERROR = re.compile(r"(?:(?<!Possible )Parse Error: |:\d+:\d+: (?!warning))(.*(?:\n [^ ].*)?)")
WALL_S = 120  # POV-Ray can hang without using any CPU.


@dataclass(frozen=True)
class Scene:
    text: str
    library: Path = ASSETS  # Where its includes and images are.


@dataclass(frozen=True)
class Result:
    picture: Path | None
    complaint: str


class Renderer:
    """Keeps each result in `folder`, under a hash of all that it depends on."""

    def __init__(self, command: list[str], cpu_s: int, folder: Path) -> None:
        limits = ["prlimit", f"--cpu={cpu_s}", f"--data={4 << 30}", "--core=0"]
        self._command = ["timeout", "-s", "KILL", str(WALL_S), *limits, *command]
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        if not ASSETS.exists():
            assets.write(ASSETS)

    def render(self, scene: Scene, width: int, switches: str = "") -> Result:
        key = hashlib.sha1(repr((self._command, scene, width, switches)).encode()).hexdigest()
        picture, complaint = self._folder / f"{key}.ppm", self._folder / f"{key}.txt"
        if not picture.exists() and not complaint.exists():
            with tempfile.TemporaryDirectory(dir=WORK) as scratch:
                source = Path(scratch) / "scene.pov"
                source.write_text(scene.text, encoding="latin-1")
                case = cases.Case("differential", str(source), "exact", 0, width, False, f"+L{scene.library} {switches}")
                run = cases.render(self._command, case, width, ["-A", "+FP"], Path(scratch) / "out")
                if run.picture:
                    shutil.move(run.picture, picture)
                else:
                    log = (Path(scratch) / "out/log").read_text(errors="replace")
                    error = ERROR.search(log)
                    complaint.write_text(" ".join([*run.complaint.split()[:2], *(error[1].split() if error else [])]))
        return Result(picture, "") if picture.exists() else Result(None, complaint.read_text())
