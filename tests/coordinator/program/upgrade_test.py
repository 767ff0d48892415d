"""What earlier releases left behind opens in this one. The files in released/ are never to be changed."""

import os
import shutil
import unittest
from pathlib import Path

from harness import ProgramTest
from PIL import Image, ImageChops

RELEASED = Path(__file__).resolve().parent / "released"
# A checkpoint's stamp has the times of its sources, which git does not keep.
SCENE_TIME_S = 1_700_000_000
SOLIDS = ("solids.pov", "32", "24", "--output=solids.png")
SPIN = ("spin.pov", "32", "24", "--frames=4", "--format=png")


class UpgradeTest(ProgramTest):
    def unpack(self, name: str) -> None:
        shutil.copytree(RELEASED / name, self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for scene in self.folder.glob("*.pov"):
            os.utime(scene, (SCENE_TIME_S, SCENE_TIME_S))

    def rename_checkpoint(self) -> None:
        """As it is for a release that parses the scene into other tables."""
        for path in list(self.folder.glob("*.checkpoint/*")):
            path.rename(path.with_stem("0123456789abcdef-1"))

    def levels_apart(self, name: str, other: str) -> int:
        with Image.open(self.folder / name) as first, Image.open(self.folder / other) as second:
            return max(ImageChops.difference(first, second).tobytes())

    def assert_solids_are_carried_on(self, *flags: str) -> None:
        errors = self.tileray(*SOLIDS, "--report=report.json", *flags)[1]
        self.assertIn("a sample of its tiles agrees", errors)
        self.assertIn("resuming solids.png, 50% done", errors)
        self.assertEqual(self.report()["resumed_pixels"], 16 * 24)
        self.assertEqual(self.files(), ["report.json", "scene.pov", "solids.png", "solids.pov"])
        self.tileray(*SOLIDS, "--output=fresh.png")
        self.assertLessEqual(self.levels_apart("solids.png", "fresh.png"), 1)

    def test_checkpoint_with_this_look_is_carried_on(self) -> None:
        self.unpack("0.2.0/solids")
        self.assert_solids_are_carried_on()

    def test_checkpoint_is_found_by_its_stamp_and_checked_on_workers(self) -> None:
        self.unpack("0.2.0/solids")
        self.rename_checkpoint()
        for journal in self.folder.glob("*/*.journal"):
            os.utime(journal, (0, 0))
        self.assert_solids_are_carried_on(f"--workers={self.start_workers(1)}")

    def test_checkpoint_is_found_when_a_copy_has_lost_the_times(self) -> None:
        self.unpack("0.2.0/solids")
        self.rename_checkpoint()
        os.utime(self.folder / "solids.pov", (0, 0))
        self.assert_solids_are_carried_on()

    def test_checkpoint_is_left_alone_by_a_preview_and_by_an_edit_too_small_to_sample(self) -> None:
        self.unpack("0.2.0/solids")
        [journal] = self.folder.glob("*/*.journal")
        os.utime(journal, (SCENE_TIME_S + 1, SCENE_TIME_S + 1))
        self.assertIn("does not apply", self.tileray(*SOLIDS, "--quality=0")[1])
        self.write("solids.pov", self.read("solids.pov").decode() + "sphere { <0, 2.8, 0>, 0.15 }")
        errors = self.tileray(*SOLIDS)[1]
        self.assertIn("does not apply", errors)
        self.assertNotIn("resuming", errors)
        self.assertTrue(journal.exists())

    def test_checkpoint_with_another_look_becomes_a_picture(self) -> None:
        self.unpack("0.2.0/solids")
        [spool] = self.folder.glob("*/*.spool")
        pixels = spool.read_bytes()[len("P6\n32 24\n255\n"):]
        # The stamp cannot see this, so it stands for a release that draws the scene otherwise.
        self.write("solids.pov", self.read("solids.pov").decode().replace("<1, 0.4, 0.1>", "<1, 0.5, 0.1>"))
        os.utime(self.folder / "solids.pov", (SCENE_TIME_S, SCENE_TIME_S))
        self.write("solids-unfinished.png", "the user's")
        errors = self.tileray(*SOLIDS)[1]
        self.assertRegex(errors, "starting solids.png again: .* saved as solids-unfinished-2.png")
        with Image.open(self.folder / "solids-unfinished-2.png") as saved:
            self.assertEqual(saved.tobytes(), pixels)
        self.assertEqual(self.read("solids-unfinished.png"), b"the user's")
        self.assertEqual(list(self.folder.glob("*.checkpoint")), [])
        self.tileray(*SOLIDS, "--output=fresh.png")
        self.assertEqual(self.read("solids.png"), self.read("fresh.png"))

    def assert_one_look_and_nothing_lost(self, *size: str) -> None:
        [spool] = self.folder.glob("*/*.spool")
        stored = spool.read_bytes()
        errors = self.tileray("lit.pov", *size)[1]
        self.tileray("lit.pov", *size, "--output=fresh.ppm")
        self.assertEqual(list(self.folder.glob("*.checkpoint")), [])
        if "a sample of its tiles agrees" in errors:
            self.assertLessEqual(self.levels_apart("lit.ppm", "fresh.ppm"), 1)
        else:
            self.assertIn("saved as lit-unfinished.ppm", errors)
            self.assertEqual(self.read("lit-unfinished.ppm"), stored)
            self.assertEqual(self.read("lit.ppm"), self.read("fresh.ppm"))

    def test_checkpoint_with_shared_passes(self) -> None:
        self.unpack("0.2.0/lit")
        self.assert_one_look_and_nothing_lost("32", "24")

    def test_checkpoint_of_the_first_release_under_any_name(self) -> None:
        self.unpack("0.1.0/lit")
        self.rename_checkpoint()
        self.assert_one_look_and_nothing_lost("16", "12")

    def rerun_frames(self) -> int:
        """Returns how many were skipped."""
        self.tileray(*SPIN, "--report=report.json")
        self.tileray(*SPIN, "--output=fresh.png")
        for frame in range(1, 5):
            self.assertLessEqual(self.levels_apart(f"spin{frame}.png", f"fresh{frame}.png"), 1, frame)
        return int(self.report()["frames_skipped"])

    def test_frames_with_this_look_are_kept(self) -> None:
        self.unpack("0.2.0/frames")
        # The third has radiosity.
        self.assertIn(self.rerun_frames(), (2, 3))
        self.assertEqual(self.rerun_frames(), 4)
        self.assertEqual(self.report()["rays"], 0)

    def test_frames_with_another_look_are_drawn_again(self) -> None:
        self.unpack("0.2.0/frames")
        self.write("spin.pov", self.read("spin.pov").decode().replace("0.4, 0.1", "0.5, 0.1"))
        os.utime(self.folder / "spin.pov", (SCENE_TIME_S, SCENE_TIME_S))
        self.assertEqual(self.rerun_frames(), 0)


if __name__ == "__main__":
    unittest.main()
