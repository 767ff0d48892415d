"""What a frame sees of files and of the time, in one run and in the next."""

import io
import re
import shutil
import signal
import unittest
from pathlib import Path

from harness import BUILD, HEADER, SCENE, TILERAY, ProgramTest, wait_until
from PIL import Image

FAULTS = Path(__file__).resolve().parents[2] / "scenes/faults"
LIT = SCENE + "global_settings { radiosity { count 4 error_bound 1 recursion_limit 1 } }"
COUNTER = HEADER + """
    #if (file_exists("count.inc")) #include "count.inc" #else #declare Count = 0; #end
    #fopen File "count.inc" write #write (File, "#declare Count = ", Count + 1, ";") #fclose File
    background { rgb Count / 255 }"""
SLOW = ("4000", "3000", "--antialias=0.0", "--antialias_depth=9", "--threads=1", "--tile=32")


class RerunTest(ProgramTest):
    def frames(self, pattern: str = "scene?.p[pn][mg]") -> list[bytes]:
        return [path.read_bytes() for path in sorted(self.folder.glob(pattern))]

    def reds(self) -> list[int]:
        return [Image.open(io.BytesIO(frame)).tobytes()[0] for frame in self.frames()]

    def rerun(self, *call: str) -> tuple[int, int]:
        """Returns the frames that were skipped, and the rays."""
        self.tileray(*call, env=self.environment | {"TILERAY_REPORT": "report.json"})
        return self.report()["frames_skipped"], self.report()["rays"]

    def interrupt_still(self) -> str:
        """Returns what it said, once it has added to the checkpoint."""
        def saved() -> int:
            return sum(path.stat().st_size for path in self.folder.glob("*.checkpoint/*.journal"))

        before = saved()
        process = self.start(TILERAY, "scene.pov", *SLOW)
        wait_until(lambda: saved() > before + 200)
        process.send_signal(signal.SIGINT)
        return self.finish(process, status=-signal.SIGINT)[1]

    def test_skipped_frame_saves_its_photon_map_again(self) -> None:
        shutil.copyfile(FAULTS / "photon-rerun.pov", self.folder / "scene.pov")
        call = ("scene.pov", "32", "24", "--frames=3", "--declare=IOR=1.5")
        self.tileray(*call)
        frames, photons = self.frames(), self.read("map.ph")
        self.assertEqual(self.rerun(*call), (3, 0))
        self.tileray(*call, "--declare=IOR=1.1", "--output=other.ppm")
        self.assertEqual(self.rerun(*call)[0], 3)
        self.assertTrue(self.frames() == frames and self.read("map.ph") == photons)

    def test_growing_cache_is_replayed_without_a_ray(self) -> None:
        call = ("povray", "scene.pov", "+W16", "+H12", "+KFF8", "+RFI", "+RFO")
        self.write("scene.pov", LIT)
        self.write("fresh/scene.pov", LIT)
        self.tileray(*call, cwd=self.folder / "fresh")
        self.write("scene.pov", LIT + '#if (frame_number > 5) #error "stop" #end')
        self.tileray(*call, status=1)
        self.write("scene.pov", LIT)
        self.assertEqual(self.rerun(*call)[0], 5)
        self.assertEqual(self.rerun(*call), (8, 0))
        self.assertTrue(self.frames() == self.frames("fresh/*.png"))
        self.assertTrue(self.read("scene.rca") == self.read("fresh/scene.rca"))

    def test_light_that_each_frame_saves_is_the_last_ones_and_costs_a_rerun_nothing(self) -> None:
        self.write("scene.pov", LIT.replace("count 4", "count select(frame_number - 2, 2000, 4)"))
        call = ("povray", "scene.pov", "+W16", "+H12", "+KFF4", "+RFO", "+WT4")
        self.tileray(*call, "+SF4", "+RFlast.rca", "+Olast.png")
        self.tileray(*call)
        self.assertEqual(self.rerun(*call), (4, 0))
        self.assertTrue(self.read("scene.rca") == self.read("last.rca"))

    def test_animation_starts_from_what_its_first_run_found_until_the_user_says_otherwise(self) -> None:
        self.write("scene.pov", COUNTER)
        call = ("scene.pov", "2", "2", "--frames=3", "--gamma=1")
        self.tileray(*call)
        errors = self.tileray(*call)[1]
        self.assertEqual(self.reds(), [0, 1, 2])
        shutil.rmtree(self.folder / re.findall(r"count.inc as this command first found it; delete (\S+)", errors)[0])
        self.tileray(*call)
        self.assertEqual(self.reds(), [3, 4, 5])
        self.write("count.inc", "#declare Count = 9;")
        for _ in range(2):
            self.tileray(*call)
            self.assertEqual(self.reds(), [9, 10, 11])

    def test_subsets_and_stills_carry_on_from_each_others_files(self) -> None:
        self.write("scene.pov", COUNTER)
        for subset in ("1..2", "3..4"):
            self.tileray("scene.pov", "2", "2", "--frames=4", "--gamma=1", f"--subset={subset}")
        for _ in range(2):
            self.tileray("scene.pov", "2", "2", "--gamma=1", "--output=scene5.ppm")
        self.assertEqual(self.reds(), [0, 1, 2, 3, 5])
        self.assertEqual(list(self.folder.glob("*.checkpoint")), [])

    def test_scene_that_comes_to_need_a_file_gets_what_the_last_run_left(self) -> None:
        self.write("scene.pov", COUNTER)
        call = ("scene.pov", "2", "2", "--frames=2", "--gamma=1")
        self.tileray(*call)
        self.write("scene.pov", HEADER + '#include "count.inc" background { rgb Count / 255 }')
        self.tileray(*call)
        self.assertEqual(self.reds(), [2, 2])

    def test_written_file_hides_its_template_only_once_it_is_written_again(self) -> None:
        self.write("library/count.inc", "#declare Count = 7;")
        self.write("scene.pov", re.sub("#if .*", '#include "COUNT.inc"', COUNTER))
        for _ in range(2):
            self.tileray("scene.pov", "2", "2", "--frames=3", "--gamma=1", "--library_path=library")
            self.assertEqual(self.reds(), [7, 8, 9])

    def test_still_that_counts_its_runs_or_tells_the_time_resumes(self) -> None:
        self.write("scene.pov", COUNTER + SCENE + "sphere { y, 0.5 pigment { rgb <Count, mod(now * 1e5, 1), 0> } }")
        self.interrupt_still()
        errors = self.interrupt_still()
        self.assertIn("resuming scene.ppm", errors)
        self.assertIn("`now` as this command first found it", errors)

    def test_animation_keeps_its_time_until_it_is_finished(self) -> None:
        timed = HEADER + '#debug concat(str(now, 0, 11), "\\n") background { rgb mod(now * 1e5, 1) }'

        def times(status: int = 0) -> set[str]:
            return set(re.findall(r"\d+\.\d{11}", self.tileray("scene.pov", "2", "2", "--frames=3", status=status)[1]))

        self.write("scene.pov", timed + '#if (frame_number = 3) #error "stop" #end')
        first = times(status=1)
        self.assertEqual(len(first), 1)
        self.write("scene.pov", timed)
        self.assertEqual(times(), first)
        self.assertNotIn(".tileray-start", self.files())
        self.assertGreater(float(min(times())), float(min(first)))

    def test_loop_that_waits_for_the_time_ends(self) -> None:
        self.write("scene.pov", SCENE + "#declare End = now + 0.01 / 86400; #while (now < End) #end")
        self.tileray("scene.pov", "2", "2")
        self.assertEqual(self.files(), ["scene.pov", "scene.ppm"])

    def test_files_saved_during_an_animation_change_no_frame(self) -> None:
        self.write("scene.pov", SCENE + """
            #include "moved" #include "edited.inc"
            #if (file_exists("new.inc")) sphere { -x, 1 } #end
            plane { z, 5 pigment { image_map { png "wall.png" } } }
            text { ttf "font.ttf" "A" 1, 0 pigment { rgb Red } translate -2 * x }""")
        self.write("moved.inc", "sphere { y, 0.5 }")
        self.write("edited.inc", "sphere { 2 * x, 0.5 }")
        Image.new("RGB", (1, 1), "red").save(self.folder / "wall.png")
        includes = next(filter(Path.exists, [BUILD / "share/tileray/include", Path("/usr/share/povray-3.7/include")]))
        shutil.copyfile(includes / "timrom.ttf", self.folder / "font.ttf")
        call = ("scene", "200", "150", "--frames=12", "--threads=1", "--output=-")
        expected = self.tileray(*call)[0]

        # It cannot get far ahead of the pipe.
        process = self.start(TILERAY, *call, bufsize=0)
        assert process.stdout is not None
        first = process.stdout.read(1)
        (self.folder / "scene.pov").rename(self.folder / "scene.pov~")
        (self.folder / "moved.inc").unlink()
        for name in ("edited.inc", "new.inc", "wall.png", "font.ttf"):
            self.write(name, "half saved {")
        self.assertTrue(first + self.finish(process)[0] == expected)

    def test_render_stops_when_the_reader_of_its_pictures_has_gone(self) -> None:
        self.write("scene.pov", SCENE + '#debug "parsed\\n"')
        process = self.start(TILERAY, "scene.pov", "200", "150", "--frames=500", "--threads=1", "--output=-")
        assert process.stdout is not None
        process.stdout.read(1)
        process.stdout.close()
        process.stdout = None
        errors = self.finish(process, status=1)[1]
        self.assertIn("cannot write to standard output: Broken pipe", errors)
        self.assertLess(errors.count("parsed"), 20)

    def test_still_is_not_traced_for_a_reader_that_has_gone(self) -> None:
        process = self.start(TILERAY, "scene.pov", *SLOW, "--output=-", "--report=report.json")
        assert process.stdout is not None
        process.stdout.close()
        process.stdout = None
        self.assertIn("Broken pipe", self.finish(process, status=1)[1])
        self.assertLess(self.report()["workers"][0]["pixels"], 4000 * 3000)


if __name__ == "__main__":
    unittest.main()
