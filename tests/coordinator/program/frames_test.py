"""Animations, and many files in one command."""

import ctypes
import io
import os
import struct
import unittest

from harness import HEADER, SCENE, ProgramTest
from PIL import Image

SMALL = ("scene.pov", "16", "12", "--threads=4")


class FramesTest(ProgramTest):
    def red_of(self, name: str) -> int:
        return Image.open(io.BytesIO(self.read(name))).tobytes()[0]

    def test_frames_from_a_cluster_are_the_stills_of_their_clocks(self) -> None:
        self.tileray(*SMALL, "--frames=9", f"--workers={self.start_workers(2)}")
        stills = [self.tileray(*SMALL, f"--clock={i / 8}", "--output=-")[0] for i in range(9)]
        self.assertEqual(len(set(stills)), 9)
        self.assertEqual([self.read(f"scene{i + 1}.ppm") for i in range(9)], stills)
        self.assertEqual(self.tileray(*SMALL, "--frames=9", "--output=-")[0], b"".join(stills))

    def test_rerun_renders_only_what_changed_or_is_damaged(self) -> None:
        def rendered() -> int:
            self.tileray(*SMALL, "--frames=6", "--report=report.json")
            self.assertEqual(self.report()["frames_rendered"] + self.report()["frames_skipped"], 6)
            return int(self.report()["frames_rendered"])

        self.assertEqual([rendered(), rendered()], [6, 0])
        self.write("scene.pov", SCENE + "#if (frame_number = 2) sphere { y, 1 } #end")
        os.remove(self.folder / "scene3.ppm")
        os.truncate(self.folder / "scene4.ppm", 20)
        self.assertEqual([rendered(), rendered()], [3, 0])

    def test_bad_frames_are_listed_and_stop_no_others(self) -> None:
        self.write("scene.pov", SCENE + '#debug str(frame_number, 0, 0) #if (mod(frame_number, 3) = 0) #error "no" #end')
        _, errors = self.tileray(*SMALL, "--frames=7", status=1)
        self.assertEqual([name for name in self.files() if name.endswith(".ppm")],
                         [f"scene{i}.ppm" for i in (1, 2, 4, 5, 7)])
        self.assertTrue(errors.startswith("123"), errors)
        self.assertRegex(errors, r"2 of 7 frames failed:\n  scene.pov, frame 3: .*\n  scene.pov, frame 6: .*\n$")

    def test_frame_reads_the_file_that_the_last_one_wrote(self) -> None:
        # The first frames write nothing, and a stale file is lying about.
        self.write("count.inc", "#declare Count = 100;")
        self.write("scene.pov", HEADER + """
            #if (frame_number <= 4) #declare Count = 0; #else #include "count.inc" #end
            #if (frame_number >= 4 & frame_number < 10)
              #fopen File "count.inc" write #write (File, "#declare Count = ", Count + 1, ";") #fclose File
            #end
            background { rgb Count / 255 }""")
        self.tileray(*SMALL, "--frames=12", "--gamma=1")
        self.assertEqual([self.red_of(f"scene{i:02}.ppm") for i in range(1, 13)], [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 6, 6])

    def test_frame_shows_the_picture_of_the_last_one(self) -> None:
        self.write("scene.pov", HEADER + """
            #declare Last = concat("scene", str(frame_number - 1, 0, 0), ".png");
            #if (file_exists(Last))
              plane { z, 1 pigment { image_map { png Last } } finish { ambient 0 emission 0.5 } }
            #end
            background { rgb 128 / 255 }""")
        self.tileray(*SMALL, "--frames=7", "--gamma=1", "--format=png")
        self.assertEqual([self.red_of(f"scene{i}.png") for i in range(1, 8)], [128, 64, 32, 16, 8, 4, 2])

    def test_folder_that_fills_with_frames_is_not_listed_for_each(self) -> None:
        in_open, in_close, in_folder = 0x20, 0x10, 0x40000000
        libc = ctypes.CDLL(None)
        watcher = libc.inotify_init()
        self.addCleanup(os.close, watcher)
        # Events in a row that are alike would be merged.
        libc.inotify_add_watch(watcher, bytes(self.folder), in_open | in_close)
        self.write("scene.pov", SCENE + '#include "Colors.INC" #if (file_exists("none")) #end')
        self.tileray(*SMALL, "--frames=100")
        listing = struct.pack("III", in_open | in_folder, 0, 0)
        self.assertIn(os.read(watcher, 1 << 20).count(listing), range(1, 50))

    def test_many_files_each_with_its_own_options(self) -> None:
        for i in range(1, 4):
            self.write(f"f/{i}.pov", HEADER + f"background {{ rgb {i} * Step / 255 }}")
            self.write(f"f/{i}.ini", f"Input_File_Name={i}.pov\n+W{i} +H1 File_Gamma=1 Declare=Step=10")
        output, _ = self.tileray("f/1.ini", "f/2.ini", "f/3.ini")
        self.assertIn(b"f/1.png to f/3.png: 3 frames in ", output)
        self.assertEqual([self.red_of(f"f/{i}.png") for i in range(1, 4)], [10, 20, 30])
        self.tileray("f/3.pov", "f/1.pov", "2", "2", "--gamma=1", "--declare=Step=2", "--output=all.png")
        self.assertEqual([self.red_of("all1.png"), self.red_of("all2.png")], [6, 2])


if __name__ == "__main__":
    unittest.main()
