"""Media and indirect light are the same bytes however the work is split, stopped or saved."""

import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, TILERAY, WORKER, ProgramTest, first_line, wait_until

SCENES = Path(__file__).resolve().parents[2] / "scenes"
EVERY_EFFECT = (SCENES / "keywords/light.pov").read_text()
SIZE = ["48", "36"]
SWITCHES = ["povray", "+W48", "+H36", "+FP16", "-D"]


class LightTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("scene.pov", EVERY_EFFECT)

    def render(self, *flags: str) -> bytes:
        self.tileray("scene.pov", *SIZE, "--bits=16", "--output=a.ppm", *flags)
        return self.read("a.ppm")

    def render_as_povray(self, *switches: str) -> bytes:
        self.tileray(*SWITCHES, "scene.pov", "+Oa.ppm", *switches)
        return self.read("a.ppm")

    def test_threads_tiles_workers_and_cpu_levels(self) -> None:
        expected = self.render("--threads=1")
        self.assertTrue(self.render("--threads=3", "--tile=7") == expected)
        self.assertTrue(self.render(f"--workers={self.start_workers(2)}") == expected)
        if (BUILD / "lib/tileray/tracer-baseline.so").exists():
            self.environment["TILERAY_CPU"] = "baseline"
            self.assertTrue(self.render() == expected)

    def start_long_shared_pass(self, *flags: str) -> "subprocess.Popen[bytes]":
        """Returns once the checkpoint holds some of its units. The work grows until a render lasts that long."""
        for count in (1000 * 3**step for step in range(7)):
            self.write("scene.pov", EVERY_EFFECT.replace("count 20, 200", f"count {count}"))
            process = self.start(TILERAY, "scene.pov", *SIZE, "--bits=16", "--output=stopped.ppm", *flags)

            def has_saved_units() -> bool:
                try:
                    return any(path.stat().st_size > 200 for path in self.folder.glob("*.checkpoint/*.journal"))
                except FileNotFoundError:
                    return False

            wait_until(lambda: process.poll() is not None or has_saved_units())  # noqa: B023
            if process.poll() is None:
                return process
            (self.folder / "stopped.ppm").unlink()
        self.fail("every render ended before its first checkpoint")

    def test_worker_killed_during_the_shared_passes(self) -> None:
        victim = self.start(WORKER, "--listen=127.0.0.1:0", "--threads=1", stderr=subprocess.DEVNULL)
        process = self.start_long_shared_pass(f"--workers={first_line(victim).split()[-1]},{self.start_workers(1)}")
        victim.kill()
        self.finish(process)
        self.assertTrue(self.read("stopped.ppm") == self.render())

    def test_resume_during_the_shared_passes(self) -> None:
        process = self.start_long_shared_pass("--threads=1")
        process.send_signal(signal.SIGKILL)
        process.communicate()
        _, errors = self.tileray("scene.pov", *SIZE, "--bits=16", "--output=stopped.ppm")
        self.assertIn("resuming", errors)
        self.assertTrue(self.read("stopped.ppm") == self.render())

    def test_loaded_photon_map_gives_the_same_picture(self) -> None:
        self.write("scene.pov", EVERY_EFFECT.replace("autostop 0", 'save_file "map.ph"'))
        expected = self.render()
        self.write("scene.pov", EVERY_EFFECT.replace("autostop 0", 'load_file "map.ph" spacing 9'))
        self.assertTrue(self.render(f"--workers={self.start_workers(1)}") == expected)

    def test_frame_loads_the_map_that_the_one_before_saves(self) -> None:
        self.write("scene.pov", EVERY_EFFECT.replace(
            "autostop 0", '#if (frame_number = 1) save_file #else load_file #end "map.ph"'))
        self.tileray(*SWITCHES, "scene.pov", "+KFF3", "+Oa.ppm")
        self.assertTrue(self.read("a1.ppm") == self.read("a2.ppm") == self.read("a3.ppm"))

    def test_loaded_radiosity_cache_keeps_the_light_that_it_saved(self) -> None:
        expected = self.render_as_povray("+RFO")
        self.write("scene.pov", EVERY_EFFECT.replace("brightness 0.9", "brightness 0.1"))

        def share_kept(*switches: str) -> float:
            return sum(a == b for a, b in zip(self.render_as_povray(*switches), expected)) / len(expected)

        self.assertLess(share_kept(), 0.7)
        # Not all: a few pixels gather light of their own.
        self.assertGreater(share_kept("+RFI"), 0.95)

    def test_files_of_version_1_still_open(self) -> None:
        self.write("scene.pov", EVERY_EFFECT.replace("autostop 0", f'load_file "{SCENES}/saved/version-1.ph"'))
        cache = SCENES / "saved/version-1.rca"
        (self.folder / "scene.rca").write_bytes(cache.read_bytes())
        self.render_as_povray("+RFI", "+RFO")
        header, old_size, size = 40, 88, 128
        old = cache.read_bytes()[header:]
        migrated = b"".join(old[at:at + old_size].ljust(size, b"\0") for at in range(0, len(old), old_size))
        self.assertTrue(self.read("scene.rca")[header:].startswith(migrated))

    def test_files_of_release_0_2_0_light_their_scene_as_they_did(self) -> None:
        shutil.copytree(SCENES / "saved/0.2.0", self.folder, dirs_exist_ok=True)
        self.tileray("povray", "+Iyard.pov", "+W32", "+H24", "+FP", "-D", "+RFI", "Declare=Dark=1", "+Oa.ppm")
        samples = 32 * 24 * 3
        errors = [abs(a - b) for a, b in zip(self.read("a.ppm")[-samples:], self.read("yard.ppm")[-samples:])]
        self.assertLess(sum(errors) / samples, 2)
        self.assertLess(max(errors), 32)

    def test_other_files_are_refused_with_the_reason(self) -> None:
        sound = (SCENES / "saved/version-1.rca").read_bytes()
        for content, reason in [
            (b"P\nC0\t1\t2\t3\n", "POV-Ray's files have another format"),
            (sound[:-1], "cut short or damaged"),
            (sound[:-1] + bytes([sound[-1] ^ 1]), "cut short or damaged"),
            (sound[:16] + b"\3" + sound[17:], "a newer tileray"),
            ((SCENES / "saved/version-1.ph").read_bytes(), "it is a photon map"),
        ]:
            (self.folder / "old.rca").write_bytes(content)
            self.assertIn(reason, self.tileray(*SWITCHES, "scene.pov", "+RFI", "+RFold.rca", status=1)[1])


if __name__ == "__main__":
    unittest.main()
