"""Disks that fill up, and file systems that behave as NFS does. These tests need leave to mount."""

import os
import shutil
import subprocess
import unittest

from harness import HEADER, ProgramTest

NOISE = HEADER + "plane { z, 1 pigment { cells scale 0.01 translate clock } finish { emission 1 } }"


class DisksTest(ProgramTest):
    def mount(self, *command: str) -> None:
        """At disk/."""
        disk = self.folder / "disk"
        disk.mkdir()
        if not shutil.which(command[0]) or subprocess.run([*command, disk], capture_output=True).returncode != 0:
            self.skipTest(f"cannot run {' '.join(command)}")
        self.addCleanup(lambda: subprocess.check_call(["umount", "--lazy", disk]))

    def mount_small_disk(self) -> None:
        self.mount("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs")

    def leave_free(self, size: int) -> None:
        (self.folder / "disk/filler").unlink(missing_ok=True)
        (self.folder / "disk/filler").write_bytes(bytes(shutil.disk_usage(self.folder / "disk").free - size))

    def test_room_for_the_encoded_picture_is_checked_before_the_render(self) -> None:
        self.mount_small_disk()
        call = ("scene.pov", "500", "400", "--report=report.json")
        for extension in ("tga", "bmp", "png"):
            errors = self.tileray(*call, f"--output=disk/a.{extension}", status=1)[1]
            self.assertIn("No space left on device (it needs 1.2 MB", errors)
            self.assertEqual(self.report()["rays"], 0)
            self.assertEqual(os.listdir(self.folder / "disk"), [])
        self.tileray(*call, "--output=disk/a.ppm")

    @unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
    def test_full_disk_leaves_the_last_movie(self) -> None:
        self.mount_small_disk()
        self.write("scene.pov", NOISE)
        for extension in ("mp4", "webm", "gif"):
            name = f"disk/a.{extension}"
            call = ("scene.pov", "128", "96", "--frames=4", f"--output={name}")
            self.tileray(*call)
            movie = self.read(name)
            for free in (0, 4096):
                self.leave_free(free)
                self.assertIn("No space left on device", self.tileray(*call, status=1)[1])
                self.assertTrue(self.read(name) == movie)
            (self.folder / "disk/filler").unlink()
            self.assertEqual(list(self.folder.glob("disk/*.checkpoint")), [])

    def test_no_folder_stays_where_open_files_cannot_be_unlinked(self) -> None:
        (self.folder / "server").mkdir()
        self.mount("bindfs", str(self.folder / "server"))
        self.tileray("scene.pov", "16", "12", "--frames=9", "--output=disk/a.png")
        # These have a journal too.
        for name in ("b.png", "b.ppm"):
            self.tileray("scene.pov", "1500", "1000", f"--output=disk/{name}")
        self.assertEqual(list(self.folder.glob("server/*.checkpoint")), [])
        self.assertEqual(len(list(self.folder.glob("server/[ab]*"))), 11)


if __name__ == "__main__":
    unittest.main()
