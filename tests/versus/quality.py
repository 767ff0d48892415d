"""Whether tileray's picture is as near the converged one as POV-Ray's is, at a draft's settings and a final render's.

A scene reads the declared `Effort`, 1 or 2, and may give each effort its switches in a line `// Efforts: A | B | C`.
POV-Ray's picture at effort 3 is kept in the folder `truth`; one that is missing is rendered. Where a black and white
picture of the same name is in `truth/unsteady`, its white pixels are not compared: POV-Ray speckles them at any effort.
"""

import hashlib
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import cases
import numpy as np
import pictures
from numpy.lib.stride_tricks import sliding_window_view

WIDTH = 160
BLOCK = 8
TRUTH_EFFORT = 3
# The truth shares POV-Ray's patterns of samples, which flatters it. So tileray may have this many times its error,
# plus these levels of 255.
FACTOR = 1.25
LEVELS = {"noise": 0.5, "bias": 0.75, "blotch": 0.1}


@dataclass(frozen=True)
class Scene:
    path: Path

    def render(self, renderer: list[str], effort: int, folder: Path) -> cases.Run:
        efforts = re.search(r"^// Efforts: (.*)", self.path.read_text(), re.MULTILINE)
        switches = efforts[1].split("|")[effort - 1] if efforts else "-A"
        case = cases.Case("quality", str(self.path), "", 0, 0, False, f"Declare=Effort={effort} {switches}")
        return cases.render(renderer, case, WIDTH, ["+FN"], folder)

    def by_povray(self, effort: int) -> tuple[Path, float]:
        """The picture and its CPU time, rendered once and kept."""
        kept = cases.WORK / "quality" / f"{self.path.stem}-{effort}-{hashlib.sha1(self.path.read_bytes()).hexdigest()[:8]}"
        if not (kept / "seconds").exists():
            run = self.render(["povray"], effort, kept)
            if run.picture is None:
                raise SystemExit(f"POV-Ray itself failed on {self.path.name}: {run.complaint}")
            (kept / "seconds").write_text(str(run.cpu_s))
        return next(kept.glob("*.png")), float((kept / "seconds").read_text())

    def error_of(self, picture: Path) -> np.ndarray:
        truth = self.path.parent / "truth" / f"{self.path.stem}.png"
        if not truth.exists():
            shutil.copy(self.by_povray(TRUTH_EFFORT)[0], truth)
        error = pictures.load(picture) - pictures.load(truth)
        if (unsteady := truth.parent / "unsteady" / truth.name).exists():
            error[pictures.load(unsteady) > 0] = 0
        return error


def blurred(picture: np.ndarray, side: int) -> np.ndarray:
    return sliding_window_view(np.pad(picture, side // 2, mode="reflect"), (side, side)).mean(axis=(2, 3))


def measure(error: np.ndarray) -> dict[str, float]:
    """Noise is over all pixels, bias over the worst twentieth of blocks, and blotch is the usual size of errors that
    are some pixels wide."""
    blocks = np.abs(error.reshape(-1, BLOCK, WIDTH // BLOCK, BLOCK, 3).mean(axis=(1, 3))).max(axis=-1)
    grey = error.mean(axis=-1)
    return {
        "noise": float(np.sqrt(np.mean(error**2))),
        "bias": float(np.sort(blocks, axis=None)[-blocks.size // 20 :].mean()),
        "blotch": float(np.median(np.abs(blurred(grey, 3) - blurred(grey, 11)))),
    }


def is_as_good(renderer: list[str], scene: Scene, effort: int) -> bool:
    """Prints a row of the table."""
    name = f"{scene.path.stem:<16}{effort:>6}"
    theirs, seconds = scene.by_povray(effort)
    run = scene.render(renderer, effort, cases.WORK / "quality" / f"{scene.path.stem}-{effort}-ours")
    if run.picture is None:
        print(f"{name}  {run.complaint}")
        return False
    peer, ours = measure(scene.error_of(theirs)), measure(scene.error_of(run.picture))
    worse = [kind for kind, levels in LEVELS.items() if ours[kind] > FACTOR * peer[kind] + levels]
    figures = "".join(f"{peer[kind]:>14.2f}{ours[kind]:>7.2f}" for kind in LEVELS)
    print(f"{name}{figures}{seconds / run.cpu_s:>7.1f}{'  worse: ' if worse else ''}{', '.join(worse)}", flush=True)
    return not worse


def compare(renderer: list[str], folder: Path, names: list[str]) -> bool:
    print(f"{'scene':<16}effort" + "".join(f"{kind:>8}: peer   ours" for kind in LEVELS) + "  CPU x")
    scenes = [Scene(path) for path in sorted(folder.resolve().glob("*.pov")) if not names or path.stem in names]
    verdicts = [is_as_good(renderer, scene, effort) for scene in scenes for effort in (1, 2)]
    print(f"as good as POV-Ray in {sum(verdicts)} of {len(verdicts)}")
    return bool(verdicts) and all(verdicts)
