"""Which scene a seed stands for. A family is a rule `family_NAME` of the grammar, or a collection of real scenes."""

import os
import re
from pathlib import Path
from random import Random

import cases
import grammar
import mutation
import outline
import public
from renderers import Scene

CHEAP_WIDTH = 1600  # The least `timing_width` of a scene that is worth mutating.
LONGEST_TEXT = 20_000


class Families:
    def __init__(self, manifest: Path, version: str) -> None:
        self._version = version
        self._grammar = grammar.load(version)
        cheap = [c for c in cases.read(manifest) if c.timing_width >= CHEAP_WIDTH and c.scene.endswith(".pov") and not c.options]
        self._collections = {"examples": [c for c in cheap if c.scene.startswith("povray:")]}
        others = [c for c in cheap if c.scene.startswith("public:") and " " not in c.scene]
        if others and "VERSUS_REPOSITORIES" in os.environ:
            self._collections["public"] = others
        self.names = [r.removeprefix("family_") for r in self._grammar.rules if r.startswith("family_")] + [*self._collections]

    def scene(self, family: str, seed: int) -> Scene:
        random = Random(f"{family} {seed}")
        if family in self._collections:
            return self._mutated(self._collections[family], random)
        stage = outline.write(outline.parse(self._grammar.expand("stage", random)))
        subject = self._grammar.expand(f"family_{family}", random)
        return Scene(stage + mutation.mutate(subject, random.choice([0, 0, 1, 1, 2, 3]), random, self._grammar))

    def _mutated(self, collection: list[cases.Case], random: Random) -> Scene:
        while True:
            case = random.choice(collection)
            root, name = case.scene.split(":", 1)
            path = public.stage(name, cases.WORK / "scenes" / root) if root == "public" else case.staged()
            text = path.read_text(encoding="latin-1")
            # A scene that writes files would change what the next one reads.
            if len(text) <= LONGEST_TEXT and not re.search(r"fopen|save_file", text):
                text = mutation.mutate(text, random.randint(1, 4), random, self._grammar)
                if self._version != "3.7":
                    text = f"#version {self._version};\n" + re.sub(r"#version\s+[\d.]+\s*;", "", text, count=1)
                return Scene(text, path.parent)
