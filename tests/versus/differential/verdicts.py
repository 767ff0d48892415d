"""Whether tileray draws a scene as POV-Ray does, and whether POV-Ray's picture can be the judge."""

import re
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

import mutation
import pictures
from renderers import Renderer, Scene

# Where these words are, the two programs share no noise and block averages are compared.
RANDOM_SAMPLING = re.compile(r"\b(jitter|crand|aperture|radiosity|photons|subsurface|method 1|samples \S+, ?\S+)\b")
OLD_MEDIA = re.compile(r"#version ([12]|3\.[0-4]).*\bmedia\b", re.S)


@dataclass(frozen=True)
class Measure:
    metric: str
    tolerance: float
    width: int


EXACT = Measure("exact", 2, 64)
SAMPLED = Measure("sampled", 3, 100)


class Outcome(Enum):
    MATCHES = "match"
    DIFFERS = "differ"
    REFUSED = "refused"
    CRASHED = "crashed"
    INVALID = "not rendered by POV-Ray"
    UNSTEADY = "unsteady in POV-Ray"
    UNCONVERGED = "further than ours from POV-Ray's picture with more photons"


FAULTS = (Outcome.DIFFERS, Outcome.REFUSED, Outcome.CRASHED)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    detail: str = ""
    both_pictures: tuple[Path, Path] | None = None


def measure_for(scene: Scene) -> Measure:
    return SAMPLED if RANDOM_SAMPLING.search(scene.text) or OLD_MEDIA.search(scene.text) else EXACT


@dataclass(frozen=True)
class Judge:
    povray: Renderer
    ours: Renderer

    def compare(self, scene: Scene) -> Verdict:
        """Takes POV-Ray's picture on trust."""
        measure = measure_for(scene)
        expected = self.povray.render(scene, measure.width)
        if expected.picture is None:
            return Verdict(Outcome.INVALID, expected.complaint)
        actual = self.ours.render(scene, measure.width)
        if actual.picture is None:
            return Verdict(Outcome.REFUSED if actual.complaint.startswith("exit 1,") else Outcome.CRASHED, actual.complaint)
        distance = pictures.distance(measure.metric, expected.picture, actual.picture)
        outcome = Outcome.DIFFERS if distance > measure.tolerance else Outcome.MATCHES
        return Verdict(outcome, f"{measure.metric} distance {distance:.1f}", (expected.picture, actual.picture))

    def judge(self, scene: Scene) -> Verdict:
        """More renders test POV-Ray against itself, so they are spent only on scenes that differ."""
        verdict = self.compare(scene)
        if verdict.outcome != Outcome.DIFFERS or verdict.both_pictures is None:
            return verdict
        measure = measure_for(scene)
        nudged = replace(scene, text=mutation.nudge_cameras(scene.text))
        variants = {"a nudged camera": (nudged, ""), "block order": (scene, "+BS8 +RP5"), "-MB": (scene, "-MB")}
        for cause, (variant, switches) in variants.items():
            other = self.povray.render(variant, measure.width, switches).picture
            if other and pictures.distance(measure.metric, verdict.both_pictures[0], other) > measure.tolerance:
                return Verdict(Outcome.UNSTEADY, cause)
        return Verdict(Outcome.UNCONVERGED) if self._is_nearer_the_limit(scene, *verdict.both_pictures) else verdict

    def _is_nearer_the_limit(self, scene: Scene, expected: Path, actual: Path) -> bool:
        """Too few photons blur POV-Ray's picture in a steady way. The judge is then its picture with 16 times as many."""
        denser, count = re.subn(r"\bspacing\b", "spacing 0.25*", scene.text)
        limit = self.povray.render(replace(scene, text=denser), SAMPLED.width).picture if count else None
        if limit is None:
            return False
        return pictures.distance(SAMPLED.metric, limit, actual) <= pictures.distance(SAMPLED.metric, limit, expected)
