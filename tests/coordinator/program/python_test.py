"""The Python package, laid out as in the wheel, on this build's programs."""

import shutil
import signal
import sys
import textwrap
import unittest
from pathlib import Path

from harness import BUILD, HEADER, ProgramTest, wait_until

PACKAGE = Path(__file__).resolve().parents[3] / "python"
SLOW = HEADER + "camera { location -3 * z aperture 1 blur_samples 5000 variance 0 } sphere { 0, 1 pigment { rgb 1 } }"


class PythonTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(PACKAGE, self.home / "site")
        (self.home / "site/tileray/native").symlink_to(BUILD)
        (self.home / "tmp").mkdir()
        self.environment |= {"PYTHONPATH": str(self.home / "site"), "TMPDIR": str(self.home / "tmp")}

    def command(self, script: str) -> list[str]:
        return [sys.executable, "-c", "import tileray\nfrom PIL import Image\n" + textwrap.dedent(script)]

    def python(self, script: str) -> tuple[str, str]:
        output, errors = self.finish(self.start(*self.command(script)))
        self.assertEqual(list((self.home / "tmp").iterdir()), [])
        return output.decode(), errors

    def test_path_and_text_give_the_programs_picture_and_leave_no_file(self) -> None:
        self.tileray("scene.pov", "64", "48", "--antialias", "--alpha", "--declare=Red=0.25", "--output=expected.png")
        said = self.python(f"""
            expected = Image.open("expected.png")
            for scene in "scene.pov", open("scene.pov").read():
                image = tileray.render(scene, 64, 48, antialias=True, alpha=True, declare={{"Red": 0.25}}, tile=None,
                                       workers={self.start_workers(1).split(",")} + ["local"])
                assert (image.mode, image.size, image.tobytes()) == ("RGBA", (64, 48), expected.tobytes())
        """)
        self.assertEqual(said[0], "")
        self.assertEqual(self.files(), ["expected.png", "scene.pov"])

    def test_lists_of_folders_and_numbers(self) -> None:
        self.write("a, b/red.inc", "#declare Red = 1;")
        self.write("c/green.inc", "#declare Green = 1;")
        self.write("-odd {name}.pov", HEADER + '#include "red.inc"\n#include "green.inc"\nbackground { rgb <Red, Green, 0> }')
        self.python("""
            image = tileray.render("-odd {name}.pov", 4, 2, library_path=["a, b", "c"], region=(0, 0, 2, 2), output="kept.ppm")
            assert [image.getpixel((x, 0)) for x in (1, 2)] == [(255, 255, 0), (0, 0, 0)]
        """)
        self.assertIn("kept.ppm", self.files())

    def test_error_has_its_place_and_warnings_are_shown(self) -> None:
        self.write("bad.inc", "\n\nsphere { 0, 1 nonsense }")
        output, errors = self.python(r"""
            for text, flags in [('#warning "mind"\n#include "bad.inc"', {}), ("\nbox {", {}), ("#version 3.7;", {"colour": 1})]:
                try:
                    tileray.render(text, 8, 8, **flags)
                except tileray.RenderError as error:
                    print(error.file, error.line, "nonsense" in str(error), "--colour=1: unknown flag" in str(error))
        """)
        self.assertEqual(output.splitlines(), ["bad.inc 3 True False", "<scene> 2 False False", "None None False True"])
        self.assertIn("<scene>:1:1: warning: mind", errors)
        self.assertNotIn("nonsense", errors)

    def test_shows_progress_and_stops_on_an_interrupt(self) -> None:
        self.write("slow.pov", SLOW)
        python = self.start(*self.command("""
            import signal
            signal.signal(signal.SIGINT, signal.default_int_handler)
            tileray.render("slow.pov", 4000, 3000, progress=True, threads=1)
        """))
        assert python.stderr
        while (shown := python.stderr.read(1)) != b"%":
            self.assertTrue(shown)
        [program] = Path(f"/proc/{python.pid}/task/{python.pid}/children").read_text().split()
        python.send_signal(signal.SIGINT)
        self.assertIn("KeyboardInterrupt", self.finish(python, -signal.SIGINT)[1])
        wait_until(lambda: not Path("/proc", program).exists())
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_povray_command_stands_in(self) -> None:
        self.python("""
            import sys, tileray_commands
            sys.argv[1:] = ["+Iscene.pov", "+W8", "+H6"]
            tileray_commands.povray()
        """)
        self.assertIn("scene.png", self.files())


if __name__ == "__main__":
    unittest.main()
