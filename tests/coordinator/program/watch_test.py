"""--watch renders again at each save."""

import os
import random
import re
import select
import signal
import subprocess
import unittest
from pathlib import Path

import numpy as np
from harness import HEADER, PATIENCE_S, SCENE, TILERAY, ProgramTest, wait_until
from PIL import Image
from viewer import Viewer

WRITTEN = r"^a\.png: \d+x\d+ in "
SMALL = ("40x30", "-o", "a.png")
ENDLESS = ("2000x1500", "--antialias=0.0", "--antialias_depth=9", "--threads=1", "-o", "a.png")


def scene(red: float) -> str:
    return f"#declare Red = {red};\n" + SCENE.replace("#version 3.7;", "")


class WatchTest(ProgramTest):
    def watch(self, *arguments: str) -> None:
        self.process = self.start(TILERAY, *arguments, "--watch", stderr=subprocess.STDOUT, bufsize=0)

    def next_line(self, pattern: str) -> str:
        """The next line that has `pattern`."""
        assert self.process.stdout is not None
        while select.select([self.process.stdout], [], [], PATIENCE_S)[0]:
            line = self.process.stdout.readline().decode()
            self.assertNotEqual(line, "", "it has ended")
            if re.search(pattern, line):
                return line
        raise TimeoutError(pattern)

    def save(self, name: str, text: str) -> None:
        """As an editor that renames."""
        self.write(name + ".new", text)
        (self.folder / f"{name}.new").replace(self.folder / name)

    def expect_picture(self, changed: str | None, *arguments: str) -> None:
        if changed:
            self.assertEqual(self.next_line("has changed"), f"{changed} has changed\n")
        self.next_line(WRITTEN)
        self.tileray(*(arguments or ("scene.pov", "40x30")), "-o", "plain.png")
        self.assertEqual(self.read("a.png"), self.read("plain.png"))

    def journals(self) -> set[Path]:
        return set(self.folder.glob("a.png.checkpoint/*.journal"))

    def test_every_kind_of_file_that_was_read_is_watched(self) -> None:
        self.write("scene.pov", HEADER + """#include "parts/ball.inc"
            #fopen Data "size.txt" read #read (Data, Size)
            object { Ball scale Size translate 3 * z pigment { image_map { pgm "grey" } } finish { emission 1 } }""")
        self.write("parts/ball.inc", "#declare Ball = sphere { 0, 1 }")
        self.write("size.txt", "1")
        self.write("grey.pgm", "P2 1 1 255 100\n")
        self.write("a.ini", "Input_File_Name=scene.pov\nInclude_Ini=size.ini\n")
        self.write("size.ini", "Width=40 Height=30")
        self.watch("a.ini", "-o", "a.png")
        self.expect_picture(None, "a.ini")
        pictures = {self.read("a.png")}
        for name, text in (("parts/ball.inc", "#declare Ball = box { 0, 1 }"), ("size.txt", "2"),
                           ("grey.pgm", "P2 1 1 255 200\n"), ("size.ini", "Width=20 Height=30")):
            self.save(name, text)
            self.expect_picture(name, "a.ini")
            pictures.add(self.read("a.png"))
        self.assertEqual(len(pictures), 5)

    def test_a_model_and_the_files_that_it_names_are_watched(self) -> None:
        model = "mtllib m.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 {}\nvt 0 0\nf 1/1 2/1 3/1\n"
        self.write("m.obj", model.format(0))
        self.write("m.mtl", "newmtl paint\nKd 1 0 0\n")
        Image.new("RGB", (2, 2), "blue").save(self.folder / "p.png")
        self.watch("m.obj", *SMALL, "--depth=depth.png")
        self.expect_picture(None, "m.obj", "40x30")
        pictures = {self.read("a.png")}
        for name, text in (("m.obj", model.format(1)), ("m.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd p.png\n"),
                           ("p.png", "P3 1 1 255 0 255 0\n")):
            self.save(name, text)
            self.expect_picture(name, "m.obj", "40x30", "--depth=plain-depth.png")
            self.assertEqual(self.read("depth.png"), self.read("plain-depth.png"))
            pictures.add(self.read("a.png"))
        self.assertEqual(len(pictures), 4)

    def test_a_save_in_place_counts_too(self) -> None:
        self.watch("scene.pov", *SMALL, "--noview")
        self.assertRegex(self.next_line(""), WRITTEN)
        with open(self.folder / "scene.pov", "a") as file:
            file.write("fog { distance 9 }")
        self.expect_picture("scene.pov")

    def test_an_error_leaves_the_picture_and_waits(self) -> None:
        self.watch("scene.pov", *SMALL)
        viewer = Viewer(self.next_line("live view"))
        viewer.follow_to("finished")
        before = self.read("a.png"), viewer.picture["id"]
        self.save("scene.pov", '#warning "mind"\nsphere { 0, 1 pigmen }')
        viewer.follow_to("failed")
        self.assertEqual((self.read("a.png"), viewer.picture["id"]), before)
        self.assertRegex(viewer.state["errors"][0], r"^scene.pov:2:15: .*\n.*sphere \{ 0, 1 pigmen \}")
        self.assertRegex(viewer.state["warnings"][0], r"^scene.pov:1:1: warning: mind")
        self.next_line("scene.pov:2:15")
        self.save("scene.pov", SCENE)
        viewer.follow_to("finished")
        self.assertEqual(viewer.state["errors"] + viewer.state["warnings"], [])

    def test_what_was_missing_or_wrong_at_first_may_be_put_right(self) -> None:
        (self.folder / "parts").mkdir()
        self.watch("late.pov", "40", "-o", "a.png")
        self.next_line("late.pov")
        self.save("late.pov", '#include "parts/late.inc"')
        self.next_line("cannot find.*late.inc")
        self.save("parts/late.inc", SCENE)
        self.expect_picture("parts/late.inc", "late.pov", "40")

    def test_a_bad_ini_file_waits_too(self) -> None:
        self.write("a.ini", "+Iscene.pov +W40 +H30")
        self.write("more.ini", "Width=wide")
        self.watch("a.ini", "-o", "a.png")
        self.next_line(WRITTEN)
        self.save("a.ini", "+Iscene.pov more.ini +H30")
        self.next_line("Width=wide")
        self.save("more.ini", "Width=50")
        self.expect_picture("more.ini", "a.ini")

    def test_what_the_render_writes_is_not_a_save(self) -> None:
        own = """#if (file_exists("a.png") + file_exists("report.json") + file_exists("made.inc")) #end
            #fopen Made "made.inc" write #write (Made, "fog { distance 9 }") #fclose Made #include "made.inc"\n"""
        self.write("scene.pov", SCENE + own)
        self.watch("scene.pov", *SMALL, "--report=report.json")
        for red in (0.1, 0.2, 0.3):
            self.expect_picture(None)
            self.save("scene.pov", scene(red) + own)
            self.assertEqual(self.next_line("has changed"), "scene.pov has changed\n")

    def test_an_endless_parse_is_dropped(self) -> None:
        for size in ("40x30", "40"):  # The second has a parse of its own, for the camera's shape.
            self.write("scene.pov", "#while (1) #end")
            self.watch("scene.pov", size, "-o", "a.png")
            viewer = Viewer(self.next_line("live view"))
            viewer.follow_until(lambda: viewer.state["render"] == 1)
            self.save("scene.pov", scene(0.5))
            self.expect_picture("scene.pov", "scene.pov", size)
            self.process.kill()

    def test_a_cache_that_a_dropped_parse_half_wrote_is_not_trusted(self) -> None:
        cached = """#if (!file_exists("cache.inc"))
                #fopen Cache "cache.inc" write #write (Cache, "fog { distance 9 }")
                #debug "begun\\n" #while (Slow) #end
                #write (Cache, "sphere { y, 1 }") #fclose Cache
            #end #include "cache.inc"\n"""
        self.write("scene.pov", SCENE + cached.replace("Slow", "1"))
        self.watch("scene.pov", *SMALL)
        self.next_line("begun")
        self.save("scene.pov", "slip")
        self.next_line("scene.pov:1:1")
        self.save("scene.pov", SCENE + cached.replace("Slow", "0"))
        self.next_line(WRITTEN)
        self.assertIn(b"sphere", self.read("cache.inc"))

    def test_a_long_render_is_dropped_but_survives_a_comment_and_a_slip(self) -> None:
        self.watch("scene.pov", *ENDLESS)
        wait_until(self.journals)
        first = self.journals()
        self.save("scene.pov", "slip")
        self.next_line("scene.pov:1:1")
        self.save("scene.pov", SCENE + "// a comment")
        self.next_line("resuming a.png")
        self.save("scene.pov", scene(0.5))
        wait_until(lambda: self.journals() - first)
        self.assertEqual(len(self.journals()), 1)
        self.process.send_signal(signal.SIGINT)
        self.assertIn(b"the checkpoint is kept", self.finish(self.process, -signal.SIGINT)[0])

    def test_the_checkpoint_of_another_command_is_never_thrown_away(self) -> None:
        plain = self.start(TILERAY, "scene.pov", *ENDLESS)
        wait_until(self.journals)
        plain.send_signal(signal.SIGINT)
        self.finish(plain, -signal.SIGINT)
        earlier = self.journals()
        self.watch("scene.pov", *ENDLESS)
        self.next_line("resuming a.png")
        self.save("scene.pov", scene(0.5))
        self.next_line("does not apply")
        self.assertLessEqual(earlier, self.journals())

    def test_workers_stay_and_get_only_what_has_changed(self) -> None:
        Image.fromarray(np.random.default_rng(1).integers(256, size=(700, 700, 3), dtype=np.uint8)).save(self.folder / "n.png")
        wall = 'plane { z, 9 pigment { image_map { png "n" } } }'
        self.write("scene.pov", scene(1) + wall)
        self.watch("scene.pov", *SMALL, f"--workers={self.start_workers(1)}", "--report=report.json")
        self.expect_picture(None)
        self.assertGreater(self.report()["workers"][0]["scene_bytes"], 1_000_000)
        self.save("scene.pov", scene(0.5) + wall)
        self.expect_picture("scene.pov")
        worker, = self.report()["workers"]
        self.assertLess(worker["scene_bytes"], 10_000)
        self.assertEqual(worker["pixels"], 40 * 30)

    def test_an_animation_is_rendered_again(self) -> None:
        self.watch("scene.pov", "40x30", "--frames=3", "-o", "a%d.png")
        self.next_line("3 frames in")
        self.save("scene.pov", scene(0.5))
        self.next_line("3 frames in")
        self.tileray("scene.pov", "40x30", "--frames=3", "-o", "b%d.png")
        self.assertEqual([self.read(f"a{i}.png") for i in "123"], [self.read(f"b{i}.png") for i in "123"])

    def test_a_storm_of_saves_ends_with_the_last_picture_and_leaves_nothing(self) -> None:
        self.watch("scene.pov", "160x120", "-o", "a.png", f"--workers=local,{self.start_workers(1)}")
        viewer = Viewer(self.next_line("live view"))
        viewer.follow_to("finished")
        dice = random.Random(1)
        for _ in range(40):
            render = viewer.state["render"]
            for _ in range(dice.randrange(1, 4)):
                text = scene(round(dice.random(), 3))
                dice.choice((self.save, self.write))("scene.pov", text[:dice.choice((len(text), len(text), 99))])
            viewer.follow_until(lambda: viewer.state["render"] > render)
        self.write("last.pov", scene(7))
        self.tileray("last.pov", "160x120", "-o", "last.png")
        self.write("scene.pov", scene(7))
        wait_until(lambda: self.read("a.png") == self.read("last.png") and not (self.folder / "a.png.checkpoint").exists())
        self.assertEqual(self.files(), ["a.png", "last.png", "last.pov", "scene.pov"])
        self.assertLess(len(os.listdir(f"/proc/{self.process.pid}/fd")), 30)

    def test_wrong_calls_do_not_wait(self) -> None:
        for arguments, cause in ((("-",), "standard input"), (("scene.pov", "--check"), "--check"),
                                 (("scene.pov", "--region=900,0,9,9"), "region")):
            self.assertIn(cause, self.tileray(*arguments, "--watch", status=2)[1])
        self.assertIn("cannot write", self.tileray("scene.pov", "--watch", "-o", "no/a.png", status=1)[1])


if __name__ == "__main__":
    unittest.main()
