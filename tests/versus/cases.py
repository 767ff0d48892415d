"""The list of scenes, and running a renderer that takes POV-Ray's command line on one of them."""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import generate

WORK = Path(tempfile.gettempdir()) / "versus"
ROOTS = {
    "povray": Path("/usr/share/doc/povray/examples"),
    "tests": Path(__file__).resolve().parent.parent / "scenes",
}
CPU_LIMIT_S = 240
WALL_LIMIT_S = 480
_staging = threading.Lock()


def real_povray(command: list[str]) -> list[str]:
    """The command, unless it is tileray's stand-in, which would agree with tileray on everything."""
    answer = subprocess.run([*command, "--version"], stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if answer.stdout.startswith("tileray"):
        sys.exit(f"{shutil.which(command[0])} is tileray, and so cannot judge it: put the real POV-Ray first on the PATH")
    return command


@dataclass(frozen=True)
class Case:
    group: str
    scene: str  # ROOT:path, where ROOT is a key of ROOTS or "generated"; or an absolute path
    metric: str
    tolerance: float
    timing_width: int  # where POV-Ray needs a few seconds
    timed: bool  # part of the standard speed set
    options: str

    def staged(self) -> Path:
        """The scene in a writable folder, since some scenes write files beside themselves."""
        if self.scene.startswith("/"):
            return Path(self.scene)
        root, name = self.scene.split(":")
        path = WORK / "scenes" / root / name
        with _staging:
            if path.exists():
                return path
            if root == "generated":
                path.parent.mkdir(parents=True, exist_ok=True)
                unfinished = path.with_suffix(".part")
                with unfinished.open("w") as file:
                    file.writelines(generate.SCENES[name]())
                unfinished.rename(path)
            else:
                shutil.copytree(ROOTS[root], WORK / "scenes" / root, dirs_exist_ok=True)
                subprocess.run(["chmod", "-R", "u+w", WORK / "scenes" / root], check=True)
        return path


@dataclass(frozen=True)
class Run:
    picture: Path | None
    cpu_s: float
    wall_s: float
    peak_mb: float
    complaint: str


def read(manifest: Path) -> list[Case]:
    with manifest.open() as file:
        return [
            Case(r["group"], r["scene"], r["metric"], float(r["tolerance"]), int(r["timing_width"]),
                 r["timed"] == "yes", r["options"])
            for r in csv.DictReader(file, delimiter="\t")
        ]


def render(renderer: list[str], case: Case, width: int, switches: list[str], folder: Path) -> Run:
    """Renders into an emptied `folder`, which must then hold exactly one picture."""
    scene = case.staged()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    source = scene.name if scene.suffix == ".ini" else f"+I{scene.name}"
    command = [
        # GNU time, as a child of this process would start with this process's peak memory.
        "/usr/bin/time", "-q", "-f", "%M", "-o", f"{folder}/peak",
        "timeout", str(WALL_LIMIT_S), "prlimit", f"--cpu={CPU_LIMIT_S}",
        *renderer, source, "-D", "-P", "-V", "+WT1", f"+W{width}", f"+H{width * 3 // 4}",
        *switches, *case.options.split(), f"+O{folder}/",
    ]
    started = time.perf_counter()
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(command, cwd=scene.parent, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    wall_s = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)

    pictures = list(folder.glob("*.p[np][gm]"))
    lines = (folder / "log").read_text(errors="replace").splitlines()
    complaints = (line for line in lines if re.search(r"(?i)error|:\d+:\d+: (?!warning)", line))
    last = next(complaints, lines[-1] if lines else "")
    worked = process.returncode == 0 and len(pictures) == 1
    return Run(
        picture=pictures[0] if worked else None,
        cpu_s=usage.ru_utime + usage.ru_stime,
        wall_s=wall_s,
        peak_mb=int((folder / "peak").read_text().split()[-1]) / 1024,
        complaint="" if worked else f"exit {process.returncode}, {len(pictures)} pictures: {last[:160]}",
    )
