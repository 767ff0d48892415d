"""Several users on one worker: shares, `status`, `cancel`, and what a render says while it waits."""

import json
import os
import signal
import socket
import subprocess
import unittest
from typing import Any

from harness import HEADER, TILERAY, WORKER, ProgramTest, first_line, wait_until

# The sky at the top is done at once, and a tile with the ball takes hours.
ENDLESS = HEADER + """
camera { location <0, 2, -9> look_at <0, 0, 0> }
isosurface { function { x * x + y * y + z * z - 1 + floor(x) / 5 } contained_by { box { -1.5, 1.5 } }
             max_gradient 1e12 accuracy 1e-12 }
"""
SMALL = ["scene.pov", "80", "60", "--antialias"]


def await_line(process: "subprocess.Popen[bytes]", text: str) -> str:
    """Reads standard error up to the first line that holds the text."""
    assert process.stderr is not None
    return next(line for line in map(bytes.decode, process.stderr) if text in line)


class SharingTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.worker = self.start(WORKER, "--listen=127.0.0.1:0", "--threads=1")
        self.address = first_line(self.worker).split()[-1]
        self.environment |= {"TILERAY_WORKERS": self.address, "TILERAY_USER": "me"}

    def status(self) -> Any:
        return json.loads(self.tileray("status", "--format=json")[0])

    def job(self, scene: str) -> Any:
        return next((job for job in self.status()["jobs"] if job["scene"] == scene), {"share": 0, "progress": 0})

    def start_endless(self, user: str, scene: str, *flags: str) -> "subprocess.Popen[bytes]":
        self.write(scene, ENDLESS)
        render = self.start(TILERAY, scene, "256", "256", "--tile=32", *flags,
                            env=self.environment | {"TILERAY_USER": user})
        wait_until(lambda: self.job(scene)["progress"] > 0)
        return render

    def test_small_render_passes_an_endless_one_which_ends_with_its_coordinator(self) -> None:
        endless = self.start_endless("ann", "endless.pov")
        self.tileray(*SMALL, "--output=shared.ppm")
        self.tileray(*SMALL, "--output=alone.ppm", "--workers=local")
        self.assertEqual(self.read("shared.ppm"), self.read("alone.ppm"))
        endless.send_signal(signal.SIGINT)
        wait_until(lambda: self.status()["workers"][0]["state"] == "idle")
        self.assertEqual(self.status()["jobs"], [])

    def test_paused_tiles_give_the_same_bytes(self) -> None:
        self.start_endless("ann", "endless.pov")
        picture = ["scene.pov", "640", "480", "--antialias=0", "--tile=512"]
        self.tileray(*picture, "--output=shared.ppm")
        self.tileray(*picture, "--output=alone.ppm", "--workers=local")
        self.assertEqual(self.read("shared.ppm"), self.read("alone.ppm"))

    def test_shares_go_by_user_and_priority(self) -> None:
        self.start_endless("ann", "a1.pov")
        self.start_endless("ann", "a2.pov")
        self.start_endless("ann", "a3.pov", "--priority=low")
        self.assertIn(f"worker {self.address} is busy: it also renders a", await_line(
            self.start_endless("bob", "b.pov"), "ann@"))
        expected = {"a1.pov": 8 / 33, "a2.pov": 8 / 33, "a3.pov": 1 / 66, "b.pov": 1 / 2}
        wait_until(lambda: all(abs(job["share"] - expected[job["scene"]]) < 0.03 for job in self.status()["jobs"]))
        self.assertEqual(self.job("a3.pov")["priority"], "low")

    def test_names_stay_text(self) -> None:
        scene = 'Möbius "\x1b[2J\n%s.pov'
        self.start_endless("zoë\x9b\n", scene)
        job = self.job(scene)
        self.assertEqual((job["user"], job["machine"], job["workers"]),
                         ("zoë\x9b\n", socket.gethostname(), [self.address]))
        shown = 'Möbius "?[2J?%s.pov'
        row = self.tileray("status")[0].decode().splitlines()[-1]
        self.assertRegex(row, rf"^{job['id']}  zoë\?\? +\S+ +normal +\d+% +\d+% ")
        self.assertTrue(row.endswith(shown), row)
        self.assertIn(shown, await_line(self.worker, "zoë??@"))

    def test_cancel_stops_ones_own_job_which_keeps_its_checkpoint(self) -> None:
        self.assertIn("you have no job", self.tileray("cancel", status=1)[1])
        self.start_endless("ann", "hers.pov")
        mine = self.start_endless("me", "mine.pov")
        self.assertIn(b"mine.pov", self.tileray("cancel")[0])
        errors = self.finish(mine, status=1)[1]
        self.assertRegex(errors, r"cancelled by me@.*\n.*checkpoint is kept")
        self.assertNotIn("lost worker", errors)
        self.assertIn("mine.ppm.checkpoint", self.files())
        self.assertEqual([job["scene"] for job in self.status()["jobs"]], ["hers.pov"])

    def test_cancel_does_not_guess_and_needs_force_for_anothers_job(self) -> None:
        hers = self.start_endless("ann", "hers.pov")
        self.start_endless("me", "one.pov")
        self.start_endless("me", "two.pov")
        self.assertIn("several jobs", self.tileray("cancel", status=1)[1])
        self.assertIn("no job 123", self.tileray("cancel", "123", status=1)[1])
        job = self.job("hers.pov")["id"]
        self.assertIn("--force", self.tileray("cancel", job, status=1)[1])
        self.assertEqual(len(self.status()["jobs"]), 3)
        self.tileray("cancel", job, "--force")
        self.assertIn("cancelled by me@", self.finish(hers, status=1)[1])
        self.assertIn("hers.pov of ann@", await_line(self.worker, "cancelled by me@"))

    def test_no_command_ignores_a_flag(self) -> None:
        for call in (["status", "--antialias"], ["status", "--format=png"], ["status", "--force"],
                     ["keygen", "--workers=local"], ["cancel", "--format=json"], ["scene.pov", "--force"],
                     ["scene.pov", "--priority=urgent"]):
            with self.subTest(call):
                self.assertIn(call[1].split("=")[0] + ":", self.tileray(*call, status=2)[1])
        self.tileray("status", env=self.environment | {"TILERAY_PRIORITY": "low"})

    def test_low_priority_makes_local_threads_nice(self) -> None:
        render = self.start_endless("me", "endless.pov", "--priority=low", "--threads=1",
                                    f"--workers=local,{self.address}")
        threads = os.listdir(f"/proc/{render.pid}/task")
        self.assertEqual({os.getpriority(os.PRIO_PROCESS, int(thread)) for thread in threads[:3]}, {19})

    def test_render_that_waits_says_so_and_logs_its_progress(self) -> None:
        render = self.start_endless("me", "endless.pov")
        lines = sorted(await_line(render, "tileray: ") for _ in range(2))
        self.assertRegex(lines[0], r"^tileray: \d+% done.*\n$")
        self.assertRegex(lines[1], rf"no result for \d+ s; waiting for worker {self.address}, which is still rendering")


if __name__ == "__main__":
    unittest.main()
