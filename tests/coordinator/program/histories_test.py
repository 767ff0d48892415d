"""Animations whose frames share files end with the bytes of an undisturbed run, whatever befell them before.

HISTORIES=FIRST:END runs other seeds.
"""

import os
import random
import shutil
import signal
import unittest
from collections import Counter
from pathlib import Path

from harness import HEADER, KILL_SWITCH, TILERAY, ProgramTest

SEEDS = range(*map(int, os.environ.get("HISTORIES", "0:200").split(":")))

SCENE = HEADER + """
#include "knobs.inc"
#ifndef (Other) #declare Other = 0; #end
#declare Ior = Ior + Other;
#macro Picture(Frame) concat("f", str(Frame, 0, 0), ".png") #end
#macro Show(Place, Level) sphere { <Place, 1.4, 0>, 0.6 pigment { rgb Level } finish { emission 0.5 } } #end
camera { location <clock, 2, -4> look_at 0 }
light_source { <2, 9, -1> rgb 0.8 }
background { rgb <0.2, 0.3, select(frame_number - ChangedFrom, 0.5, Blue)> }
plane { y, -1 pigment { rgb 0.8 } }
sphere { 0.4 * y + clock * x, 0.8 pigment { rgbf 0.9 } interior { ior Ior } photons { target refraction on } }
"""

SAVE_OR_LOAD = 'global_settings { photons { count 150 #if (%s) save_file #else load_file #end "map.ph" } }'
RADIOSITY = "global_settings { radiosity { count 3 error_bound 1 recursion_limit 1 } }"
COUNT_ON = """
Show(-2, Count / 20)
#fopen File "count.inc" write #write (File, "#declare Count = ", Count + Ior, ";") #fclose File"""

# One way of sharing is drawn from each list: the scene's text, switches, and whether the files are looked at before
# they are written. Only the others are the same whatever another render left in them.
SHARING: list[list[tuple[str, list[str], bool]]] = [
    [(SAVE_OR_LOAD % "frame_number = 1", [], False),
     (SAVE_OR_LOAD % "mod(frame_number, 2) = 1", [], False),
     (SAVE_OR_LOAD % "frame_number < final_frame", [], False),
     (SAVE_OR_LOAD % '!file_exists("map.ph")', [], True)],
    [(RADIOSITY, ["+RFO"], False),
     (RADIOSITY, ["+RFI", "+RFO"], True)],
    [('#if (frame_number = 1) #declare Count = 0; #else #include "count.inc" #end' + COUNT_ON, [], False),
     ('#if (file_exists("count.inc")) #include "count.inc" #else #declare Count = 1; #end' + COUNT_ON, [], True),
     ('#include "start.inc"' + COUNT_ON.replace("count.inc", "start.inc"), [], True),
     ('#fopen File "log.inc" append #write (File, "#declare Sum = Sum + ", Ior, ";") #fclose File\n'
      '#declare Sum = 0; #include "log.inc" Show(-2, Sum / 10)', [], True)],
    [("#if (frame_number > 1 & !Other) plane { z, 2 pigment { image_map { png Picture(frame_number - 1) } scale 4 } } #end",
      [], False),
     ("Show(2, (file_exists(Picture(frame_number - 1)) + 2 * file_exists(Picture(frame_number + 1))) / 3)", [], True)],
]


class Animation:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        ways = [chance.choice(choices) for choices in chance.sample(SHARING, chance.randint(1, 3))]
        self.frames = chance.randint(3, 6)
        self.scene = SCENE + "\n".join(text for text, _, _ in ways)
        self.call = ["povray", "scene.pov", "+W10", "+H8", "+FN16", "-V", f"+KFF{self.frames}", "+Of.png",
                     *(switch for _, switches, _ in ways for switch in switches)]
        self.looks_first = any(looks_first for _, _, looks_first in ways)
        self.knobs = {"Ior": 1.5, "Blue": 0.5, "ChangedFrom": 1.0}

    def set_up(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / "scene.pov").write_text(self.scene)
        (folder / "start.inc").write_text("#declare Count = 3;")
        self.save_knobs(folder)

    def save_knobs(self, folder: Path) -> None:
        (folder / "knobs.inc").write_text("".join(f"#declare {name} = {value};" for name, value in self.knobs.items()))

    def edit(self, folder: Path) -> None:
        self.knobs |= self.chance.choice([
            {"Ior": self.chance.choice([1.2, 1.5])},
            {"Blue": self.chance.choice([0.5, 0.9]), "ChangedFrom": self.chance.randint(1, self.frames)}])
        self.save_knobs(folder)

    def lose_a_file(self, folder: Path) -> None:
        picture = f"f{self.chance.randint(1, self.frames)}.png"
        name = self.chance.choice([picture, picture, "map.ph", "scene.rca", "count.inc", "log.inc", ".tileray-frames"])
        (folder / name).unlink(missing_ok=True)


def visible_files(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()
            if path.is_file() and not path.name.startswith((".", "other"))}


class HistoriesTest(ProgramTest):
    def stop_part_way(self, animation: Animation, folder: Path) -> bool:
        chance = animation.chance
        how = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT])
        switch = {"LD_PRELOAD": str(KILL_SWITCH), "KILL_SIGNAL": str(int(how)),
                  "KILL_AFTER": str(chance.randrange(chance.choice([3, 8, 14]) * animation.frames))}
        process = self.start(TILERAY, *animation.call, f"+WT{chance.randint(1, 3)}", cwd=folder,
                             env=self.environment | switch)
        errors = process.communicate()[1]
        self.assertIn(process.returncode, (0, 2, -how), errors)
        return process.returncode != 0

    def live_through(self, seed: int) -> list[str]:
        chance = random.Random(seed)
        animation = Animation(chance)
        folder, fresh = self.folder / "disturbed", self.folder / "fresh"
        animation.set_up(folder)
        events = []
        for step in range(chance.randint(2, 7)):
            event = chance.choice(["stop", "stop", "finish"] + (["stop", "edit", "edit", "lose", "other"] if step else []))
            if event == "stop" and not self.stop_part_way(animation, folder):
                event = "finish"
            elif event == "finish":
                self.tileray(*animation.call, f"+WT{chance.randint(1, 3)}", cwd=folder)
            elif event == "edit":
                animation.edit(folder)
            elif event == "lose":
                animation.lose_a_file(folder)
            elif event == "other" and animation.looks_first:
                continue
            elif event == "other":
                self.tileray(*animation.call, "Declare=Other=0.4", "+Oother.png", cwd=folder)
            events.append(event)
        self.tileray(*animation.call, "+WT3", cwd=folder)

        animation.set_up(fresh)
        self.tileray(*animation.call, "+WT1", cwd=fresh)
        expected, found = visible_files(fresh), visible_files(folder)
        wrong = sorted(name for name in expected | found if expected.get(name) != found.get(name))
        self.assertEqual(wrong, [], f"after {events} of {animation.call}:{animation.scene[len(SCENE) - 1:]}")
        return events

    def test_histories_of_kills_edits_and_reruns(self) -> None:
        events: Counter[str] = Counter()
        for seed in SEEDS:
            with self.subTest(seed=seed):
                events.update(self.live_through(seed))
        print(dict(events))
        self.assertGreater(events["stop"], len(SEEDS))


if __name__ == "__main__":
    unittest.main()
