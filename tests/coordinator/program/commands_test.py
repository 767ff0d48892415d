"""One still, as a user or a calling program asks for it."""

import io
import os
import pty
import re
import resource
import unittest

from harness import HEADER, POVRAY_LINK, TILERAY, ProgramTest
from PIL import Image

SMALL = ("scene.pov", "40", "30")
ENDLESS = ("scene.pov", "4000", "3000", "--antialias=0.0", "--antialias_depth=9", "--threads=1")


class StillTest(ProgramTest):
    def test_writes_a_ppm_beside_the_scene_and_one_closing_line(self) -> None:
        self.write("my rooms/réd.pov", HEADER + "background { rgb <1, 0.5, 0> }")
        output, errors = self.tileray("my rooms/réd.pov", "3", "2", "--threads=1")
        self.assertEqual(self.read("my rooms/réd.ppm"), b"P6\n3 2\n255\n" + bytes([255, 188, 0]) * 6)
        self.assertRegex(output.decode(), r"^my rooms/réd.ppm: 3x2 in [\d.]+ s on 1 local thread\n$")
        self.assertEqual(errors, "")
        self.assertEqual(sorted(os.listdir(self.folder / "my rooms")), ["réd.pov", "réd.ppm"])

    def test_shows_five_bounces_and_one_fewer_as_povray(self) -> None:
        def is_seen(bounces: int, *command: str) -> bool:
            # The one ray goes at 45 degrees between two mirrors, to a glowing wall.
            self.write("scene.pov", HEADER + f"""
                camera {{ look_at <1, 0, 1> }}
                #for (Side, -1, 1, 2) plane {{ x, Side finish {{ reflection 1 }} }} #end
                plane {{ z, {2 * bounces} pigment {{ rgb 1 }} finish {{ ambient 1 }} }}""")
            self.tileray(*command)
            return self.read("scene.ppm").endswith(b"\xff\xff\xff")

        self.assertEqual([is_seen(n, "scene.pov", "1", "1") for n in (5, 6)], [True, False])
        self.assertEqual([is_seen(n, "povray", "scene.pov", "+W1", "+H1", "+FP") for n in (4, 5)], [True, False])

    def test_says_so_if_the_scene_is_empty(self) -> None:
        self.write("scene.pov", "")
        self.assertIn("nothing in it", self.tileray(*SMALL)[1])

    def test_lossless_formats_hold_the_same_pixels(self) -> None:
        expected = Image.open(io.BytesIO(self.tileray(*SMALL, "--output=-")[0])).tobytes()
        for name in ("a.ppm", "a.PNG", "a.tga", "a.bmp"):
            self.tileray(*SMALL, f"--output={name}")
            self.assertEqual(Image.open(io.BytesIO(self.read(name))).tobytes(), expected, name)

    def test_report_and_tile_map(self) -> None:
        self.tileray(*SMALL, "--tile=10", "--report=report.json", "--tile_map=map.png", "--region=0,0,20,30")
        report = self.report()
        self.assertEqual(list(report["seconds"]), ["parse", "render", "write", "total"])
        self.assertGreaterEqual(report["rays"], 600)
        [worker] = report["workers"]
        self.assertEqual((worker["address"], worker["tiles"], worker["pixels"]), ("local", 6, 600))
        self.assertGreater(worker["busy_seconds"], 0)
        self.assertEqual(Image.open(io.BytesIO(self.read("map.png"))).getbbox(), (0, 0, 20, 30))

    def test_bad_scene_leaves_the_picture(self) -> None:
        self.write("scene.pov", "sphere { 0, }")
        self.write("scene.ppm", "old")
        self.assertRegex(self.tileray(*SMALL, status=1)[1], r"^scene.pov:1:13: ")
        self.assertEqual(self.read("scene.ppm"), b"old")
        self.assertEqual(self.files(), ["scene.pov", "scene.ppm"])

    def test_scene_writes_only_beside_itself_here_and_beside_the_output(self) -> None:
        for folder in ("here", "pictures", "elsewhere"):
            (self.folder / folder).mkdir()
        for folder, status in (("here", 0), ("scenes", 0), ("pictures", 0), ("elsewhere", 1)):
            self.write("scenes/a.pov", f'#fopen File "../{folder}/note.txt" write #fclose File')
            self.tileray("../scenes/a.pov", "4", "3", "--output=../pictures/a.ppm",
                         status=status, cwd=self.folder / "here")
            self.assertEqual((self.folder / folder / "note.txt").exists(), status == 0, folder)

    def test_exit_statuses(self) -> None:
        self.assertIn(b"Examples:", self.tileray("--help")[0])
        self.assertRegex(self.tileray("--version")[0], rb"^tileray \d+\.\d+\.\d+\n$")
        self.assertIn("absent.pov", self.tileray("absent.pov", status=1)[1])
        self.assertIn("--help", self.tileray("scene.pov", "--nonsense", status=2)[1])
        self.assertIn("+Z", self.tileray("povray", "scene.pov", "+Z", status=1)[1])

    def test_unwritable_output_is_found_before_the_parse(self) -> None:
        self.write("scene.pov", '#debug "parsing"')
        (self.folder / "folder.ppm").mkdir()
        for call in (["scene.pov", "--output=absent/a.ppm"], ["scene.pov", "--report=absent/a.json"],
                     ["povray", "scene.pov", "+FP", "+Ofolder"], ["scene.pov", "--output=scene.pov/a.ppm"]):
            self.assertRegex(self.tileray(*call, status=1)[1], r"^tileray: cannot write .*\n$")

    def test_no_room_is_an_error_that_leaves_the_picture(self) -> None:
        self.write("scene.ppm", "old")
        _, errors = self.tileray(*ENDLESS, status=1,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertIn("cannot write scene.ppm: File too large", errors)
        self.assertEqual(self.read("scene.ppm"), b"old")
        self.assertEqual(self.files(), ["scene.pov", "scene.ppm"])
        for name in ("ppm", "png", "jpg"):
            _, errors = self.tileray(*SMALL, "--output=/dev/full", f"--format={name}", status=1)
            self.assertIn("No space left on device", errors)

    def test_terminal_gets_a_bar_with_time_left(self) -> None:
        terminal, device = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.start(TILERAY, *ENDLESS, stderr=device)
        os.close(device)
        shown = b""
        while b" left" not in shown:
            shown += os.read(terminal, 1000)
        self.assertRegex(shown, rb"\r\x1b\[K\[#*-+\] +\d+%  \d.* left")

    def test_keygen_and_status(self) -> None:
        self.assertIn(b"cluster.key", self.tileray("keygen", "--key=cluster.key")[0])
        self.assertIn("cluster.key", self.tileray("keygen", "--key=cluster.key", status=1)[1])
        worker = self.start_workers(1)
        self.assertIn(worker.encode(), self.tileray("status", f"--workers={worker}")[0])


class PovRayCallerTest(ProgramTest):
    def povray(self, *arguments: str) -> tuple[bytes, str]:
        return self.finish(self.start(POVRAY_LINK, *arguments))

    def assert_picture(self, data: bytes, kind: str, mode: str, size: tuple[int, int]) -> None:
        picture = Image.open(io.BytesIO(data))
        picture.load()
        self.assertEqual((picture.format, picture.mode, picture.size), (kind, mode, size))

    def test_ase_writes_a_fractional_height(self) -> None:
        self.write("scene.ini", "Input_File_Name=scene.pov\nOutput_File_Type=N\nOutput_Alpha=on\n"
                                "; a ratio\nWidth=32\nHeight=31.93016\nPause_When_Done=True\n")
        self.povray("scene.ini")
        self.assert_picture(self.read("scene.png"), "PNG", "RGBA", (32, 31))

    def test_blender_uses_single_quotes_and_reads_all_text_from_a_file(self) -> None:
        self.write("a b.pov", '#debug "from the scene\\n"')
        self.write("scene.ini", "Version=3.7\nAll_File=1\nInput_File_Name='a b.pov'\nWidth=32\nHeight=24\n"
                                "Output_File_Name='c d.png'\nBounding_Method=2\nDisplay=1\nJitter=off\n")
        self.povray("scene.ini", "-d")
        self.assert_picture(self.read("c d.png"), "PNG", "RGB", (32, 24))
        self.assertIn(b"from the scene\n", self.read("alltext.out"))

    def test_leocad_passes_quotes_and_reads_both_streams(self) -> None:
        output, errors = self.povray('+I"scene.pov"', "+W32", "+H24", "-O-", "+Q11", "+R3", "+A0.1", "+J0.5", "+FN", "-D")
        self.assert_picture(output, "PNG", "RGB", (32, 24))
        self.assertIn("Rendered 768 of 768 pixels", errors)
        self.assertEqual(self.files(), ["scene.pov"])

    def test_vapory_reads_a_ppm_and_pymol_a_png(self) -> None:
        output, _ = self.povray("scene.pov", "+H24", "+W32", "-D", "Output_File_Type=P", "+O-")
        self.assert_picture(output, "PPM", "RGB", (32, 24))
        self.povray("+FN", "-D", "+Iscene.pov", "+Oscene.png", "+W16", "+H12", "+A")
        self.assert_picture(self.read("scene.png"), "PNG", "RGB", (16, 12))

    def test_jmol_asks_for_a_display_and_a_pause(self) -> None:
        self.write("scene.pov.ini", "Input_File_Name=scene.pov\nOutput_File_Name=scene.pov.png\nWidth=32\n"
                                    "Height=24\nDisplay=true\nPause_When_Done=true\nWarning_Level=5\n")
        # Standard input stays open, and nobody types.
        keyboard, keys = os.pipe()
        self.finish(self.start(POVRAY_LINK, "scene.pov.ini", stdin=keyboard))
        os.close(keyboard)
        os.close(keys)
        self.assert_picture(self.read("scene.pov.png"), "PNG", "RGB", (32, 24))

    def test_environment_reaches_the_cluster(self) -> None:
        worker = self.start_workers(1)
        self.environment |= {"TILERAY_WORKERS": worker, "TILERAY_REPORT": "report.json"}
        self.povray("scene.pov", "+W32", "+H24")
        self.assertEqual([(w["address"], w["pixels"]) for w in self.report()["workers"]], [(worker, 768)])

    def test_streams_can_be_silenced_and_copied(self) -> None:
        self.write("scene.pov", HEADER + '#debug "a" #warning "b"')
        for append in ("-GP", "+GP"):
            _, errors = self.povray("scene.pov", "+W1", "+H1", "-V", "-GA", "-GDd.txt", "Warning_File=on", append)
            self.assertEqual(errors, "")
        self.assertEqual(self.read("d.txt"), b"aa")
        self.assertEqual(self.read("warning.out").count(b"scene.pov:2"), 2)

    def test_a_switch_that_is_neither_on_nor_off_warns(self) -> None:
        _, errors = self.povray("scene.pov", "+W1", "+H1", "Antialias=0.3", "Dither=no", "Debug_File=a")
        self.assertEqual(re.findall(r"(\S+) is neither on nor off", errors), ["Antialias=0.3"])

    def test_shell_out_is_never_run(self) -> None:
        for moment, status in (("Pre_Scene", 1), ("Post_Frame", 0)):
            self.write("a.ini", f"scene.pov +W1 +H1 -F\n{moment}_Command=touch ran -c\n")
            self.assertIn("shell-out commands are refused", self.tileray("povray", "a.ini", status=status)[1])
            self.assertEqual(self.files(), ["a.ini", "scene.pov"])


if __name__ == "__main__":
    unittest.main()
