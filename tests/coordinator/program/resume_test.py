"""Renders that are stopped, and carry on."""

import os
import shutil
import signal
import unittest
from pathlib import Path

from harness import SCENE, TILERAY, ProgramTest, wait_until

WIDTH, HEIGHT = 1400, 1000
PIXELS = WIDTH * HEIGHT


class ResumeTest(ProgramTest):
    def journals(self) -> list[Path]:
        return list(self.folder.glob("*.checkpoint/*.journal"))

    def stop_part_way(self, how: signal.Signals, output: str, *flags: str) -> tuple[list[str], str]:
        """Returns the call, and what it said. A render that outruns the test is tried again with more to do."""
        for depth in range(1, 10):
            call = ["scene.pov", str(WIDTH), str(HEIGHT), "--bits=16", "--antialias=0.0",
                    f"--antialias_depth={depth}", f"--output={output}"]
            self.write(output, "old")
            process = self.start(TILERAY, *call, "--threads=1", "--tile=50", *flags)

            def has_saved_tiles() -> bool:
                try:
                    return process.poll() is not None or any(path.stat().st_size > 200 for path in self.journals())
                except FileNotFoundError:
                    return False

            wait_until(has_saved_tiles)
            process.send_signal(how)
            errors = process.communicate()[1].decode()
            if self.read(output) == b"old":
                self.assertEqual(process.returncode, -how, errors)
                return call, errors
            shutil.rmtree(self.folder / f"{output}.checkpoint", ignore_errors=True)
        self.fail("every render ended before it could be stopped")

    def resume(self, call: list[str], *flags: str) -> int:
        """Checks the picture against an undisturbed one, and returns the pixels that were not rendered again."""
        output = call[-1].removeprefix("--output=")
        self.assertIn(f"resuming {output}", self.tileray(*call, "--report=report.json", *flags)[1])
        self.tileray(*call, f"--output=fresh-{output}")
        self.assertTrue(self.read(output) == self.read(f"fresh-{output}"))
        self.assertEqual(list(self.folder.glob("*.checkpoint")), [])
        report = self.report()
        self.assertEqual(report["resumed_pixels"] + sum(worker["pixels"] for worker in report["workers"]), PIXELS)
        self.assertGreater(report["resumed_pixels"], 0)
        return int(report["resumed_pixels"])

    def test_ctrl_c_then_other_threads_tiles_and_comments(self) -> None:
        call, errors = self.stop_part_way(signal.SIGINT, "a.ppm")
        self.assertIn("the checkpoint is kept in a.ppm.checkpoint", errors)
        self.write("scene.pov", "// A new comment.\n" + SCENE)
        self.resume(call, "--threads=3", "--tile=37")

    def test_kill_with_a_worker_then_without(self) -> None:
        call, _ = self.stop_part_way(signal.SIGKILL, "a.png", f"--workers={self.start_workers(1)}")
        self.resume(call)

    def test_kill_without_a_worker_then_with_two(self) -> None:
        call, _ = self.stop_part_way(signal.SIGKILL, "a.ppm")
        self.resume(call, f"--workers={self.start_workers(2)}")

    def test_power_cut_tears_the_journal_and_loses_a_tile(self) -> None:
        call, _ = self.stop_part_way(signal.SIGTERM, "a.ppm")
        [journal] = self.journals()
        origin, framing, look, record = len("tileray checkpoint 1\n"), 17, 57, 41
        header = origin + framing + journal.read_bytes()[origin + 1] + look
        tiles = (journal.stat().st_size - header) // record
        os.truncate(journal, header + tiles * record - 5)
        left, top = (int.from_bytes(journal.read_bytes()[header + at:][:4], "little") for at in (9, 13))
        with journal.with_suffix(".spool").open("r+b") as spool:
            spool.seek(len("P6\n1400 1000\n65535\n") + 6 * (top * WIDTH + left))
            spool.write(bytes(6))
        self.assertEqual(self.resume(call), (tiles - 2) * 50 * 50)

    def test_preview_and_other_scene_leave_the_poster_and_say_where(self) -> None:
        call, _ = self.stop_part_way(signal.SIGINT, "a.ppm")
        [journal] = self.journals()
        for other in (["scene.pov", "8", "6", call[-1]], [*call, "--declare=Red=0"]):
            _, errors = self.tileray(*other)
            self.assertIn(f"{journal.relative_to(self.folder)} does not apply", errors)
            self.assertNotIn("resuming", errors)
        self.resume(call)

    def test_source_stamp_follows_files_and_options_but_not_the_tiles(self) -> None:
        def stamp(*flags: str) -> bytes:
            shutil.rmtree(self.folder / "scene.ppm.checkpoint", ignore_errors=True)
            process = self.start(TILERAY, "scene.pov", "4000", "3000", "--antialias=0.0", "--threads=1", *flags)
            start = len("tileray checkpoint 1\n") + 9
            wait_until(lambda: any(path.stat().st_size > start + 8 for path in self.journals()))
            process.kill()
            process.wait()
            return self.journals()[0].read_bytes()[start:start + 8]

        self.write("red.inc", "#declare Red = 1;")
        self.write("scene.pov", '#include "red.inc"' + SCENE)
        first = stamp()
        self.assertEqual(stamp("--tile=40"), first)
        self.assertNotEqual(stamp("--declare=Red=1"), first)
        self.write("red.inc", "#declare Red = 0.5;")
        self.assertNotEqual(stamp(), first)

    def test_interrupted_povray_exits_with_2(self) -> None:
        process = self.start(TILERAY, "povray", "scene.pov", "+W4000", "+H3000", "+A0", "+R9", "+WT1")
        wait_until(lambda: (self.folder / "scene.png.checkpoint").exists())
        process.send_signal(signal.SIGINT)
        self.finish(process, status=2)
        self.assertNotIn("scene.png", self.files())

    def test_interruption_does_not_wait_for_the_parser(self) -> None:
        self.write("scene.pov", '#debug "begun\\n" #while (1) #end')
        process = self.start(TILERAY, "scene.pov")
        assert process.stderr is not None
        self.assertEqual(process.stderr.readline(), b"begun\n")
        process.send_signal(signal.SIGINT)
        self.finish(process, status=-signal.SIGINT)

    def test_renders_racing_to_one_output_leave_one_whole_picture(self) -> None:
        calls = [["scene.pov", "400", "300", f"--declare=Red={red}"] for red in (0, 1)]
        pictures = [self.tileray(*call, "--output=-")[0] for call in calls]
        for process in [self.start(TILERAY, *call) for call in calls * 3]:
            self.finish(process)
        self.assertTrue(self.read("scene.ppm") in pictures)
        self.assertEqual(self.files(), ["scene.pov", "scene.ppm"])


if __name__ == "__main__":
    unittest.main()
