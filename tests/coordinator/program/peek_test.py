"""`tileray peek` shows what an unfinished render has saved."""

import shutil
import signal
import subprocess
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from harness import HEADER, TILERAY, ProgramTest, wait_until
from PIL import Image

RELEASED = Path(__file__).resolve().parent / "released/0.2.0/solids"


class PeekTest(ProgramTest):
    def pixels(self, name: str) -> Any:
        with Image.open(self.folder / name) as picture:
            return np.asarray(picture).astype(int)

    def checkpoint_files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.glob("*.checkpoint/*")}

    def pause_part_way(self, *flags: str) -> "subprocess.Popen[bytes]":
        """A render that outruns the test is tried again with more to do."""
        for depth in range(2, 10):
            process = self.start(TILERAY, "scene.pov", "1000x600", "--antialias=0.0", f"--antialias_depth={depth}",
                                 "--threads=1", "--tile=50", "-o", "a.png", *flags)
            wait_until(lambda: process.poll() is not None or self.finish_peek() == 0)
            process.send_signal(signal.SIGSTOP)
            if not (self.folder / "a.png").exists() and b"100%" not in self.tileray("peek", "a.png")[0]:
                return process
            process.send_signal(signal.SIGCONT)
            self.finish(process)
            (self.folder / "a.png").unlink()
        self.fail("every render ended before it could be paused")

    def finish_peek(self) -> int:
        return subprocess.run([TILERAY, "peek", "a.png"], cwd=self.folder, capture_output=True).returncode

    def assert_is_part_of(self, part: str, whole: str, levels: int = 0) -> None:
        some, everything = self.pixels(part), self.pixels(whole)
        is_done = some.any(axis=2)
        self.assertTrue(0 < is_done.mean() < 1)
        self.assertLessEqual(abs(some - everything)[is_done].max(), levels)

    def test_a_running_render_is_shown_and_ends_with_its_own_bytes(self) -> None:
        render = self.pause_part_way("--alpha", "--bits=16", "--gamma=1.8")
        self.tileray("peek", "a.png", "--output=b.tga")
        render.send_signal(signal.SIGCONT)
        self.finish(render)
        self.assert_is_part_of("a-so-far.png", "a.png")
        self.assert_is_part_of("b.tga", "a.png", levels=1)
        with Image.open(self.folder / "a-so-far.png") as picture:
            self.assertAlmostEqual(picture.info["gamma"], 1 / 1.8, places=3)
        assert isinstance(render.args, tuple)
        self.finish(self.start(*render.args, "-o", "fresh.png"))
        self.assertTrue(self.read("a.png") == self.read("fresh.png"))
        self.assertEqual(self.checkpoint_files(), {})

    def test_float_pixels_of_a_scene_with_no_gamma_keep_their_look(self) -> None:
        self.write("scene.pov", self.read("scene.pov").decode().replace(HEADER, "#version 3.6;"))
        render = self.pause_part_way("--dither=b2", "--gamma=1.0")
        render.send_signal(signal.SIGCONT)
        self.finish(render)
        self.assert_is_part_of("a-so-far.png", "a.png", levels=1)

    def unpack(self) -> None:
        shutil.copytree(RELEASED, self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def test_a_stopped_render_of_an_earlier_release_goes_to_any_format(self) -> None:
        self.unpack()
        before = self.checkpoint_files()
        self.assertEqual(self.tileray("peek", "solids.png.checkpoint/")[0], b"solids-so-far.png: 32x24, 50% of solids.png\n")
        self.tileray("solids.pov", "32x24", "-o", "whole.png")
        self.assert_is_part_of("solids-so-far.png", "whole.png", levels=1)
        for name, start in (("b.exr", b"v/1"), ("b.hdr", b"#?"), ("b.jpg", b"\xff\xd8"), ("b.ppm", b"P6")):
            self.tileray("peek", "solids.png", "-o", name)
            self.assertTrue(self.read(name).startswith(start), name)
        self.assertEqual(self.tileray("peek", "solids.png", "-o", "-", "--format=ppm")[0], self.read("b.ppm"))
        self.assertEqual(self.checkpoint_files(), before)

    def test_pixels_that_did_not_reach_the_disk_are_left_out(self) -> None:
        self.unpack()
        [spool] = self.folder.glob("*/*.spool")
        header = b"P6\n32 24\n255\n"
        spool.write_bytes(header + b"\x55" * (32 * 24 * 3))
        self.assertIn("no pixels yet", self.tileray("peek", "solids.png", status=1)[1])
        spool.write_bytes(header)
        self.assertIn("no pixels yet", self.tileray("peek", "solids.png", status=1)[1])

    def test_wrong_calls_write_nothing(self) -> None:
        self.unpack()
        before = self.files()
        self.assertIn("no unfinished render of other.png", self.tileray("peek", "other.png", status=1)[1])
        self.assertIn("own picture", self.tileray("peek", "solids.png", "-o", "./solids.png", status=2)[1])
        self.assertIn("--alpha", self.tileray("peek", "solids.png", "--alpha", status=2)[1])
        self.assertIn("--alpha", self.tileray("completions", "bash", "--alpha", status=2)[1])
        self.tileray("peek", status=2)
        self.tileray("peek", "solids.png", "-o", "a.mp4", status=2)
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    unittest.main()
