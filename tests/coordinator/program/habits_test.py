"""The ways of calling a program that users bring from other programs."""

import os
import re
import shlex
import shutil
import struct
import subprocess
import unittest

from harness import HEADER, SCENE, TILERAY, ProgramTest

TINY = ("scene.pov", "8", "6")


class SizeTest(ProgramTest):
    def size(self, *arguments: str, name: str = "a.png") -> tuple[int, ...]:
        self.tileray(*arguments, "-o", "a.png")
        return struct.unpack(">II", self.read(name)[16:24])

    def test_a_size_may_be_one_word(self) -> None:
        for words in (("scene.pov", "12x5"), ("12X5", "scene.pov"), ("scene.pov", "12×5")):
            self.assertEqual(self.size(*words), (12, 5))
        for call in ("scene.pov 0x5", "scene.pov 4x4 4", "scene.pov 4x4 5x5", "4x4"):
            self.tileray(*call.split(), status=2)

    def test_a_scene_may_be_named_like_a_size(self) -> None:
        self.write("2x4.pov", SCENE)
        self.assertEqual(self.size("2x4", "8x6"), (8, 6))

    def test_one_side_keeps_the_cameras_shape(self) -> None:
        for camera, word, size in (("", "400", (400, 300)), ("right 1.77 * x", "x270", (480, 270)),
                                   ("right -x up 2 * y look_at 1", "10x", (10, 20)), ("spherical angle 360 180", "20", (20, 10)),
                                   ("right x * image_width / image_height", "x9", (12, 9))):
            self.write("scene.pov", HEADER + f"camera {{ {camera} }}")
            self.assertEqual(self.size("scene.pov", word), size, camera)

    def test_one_side_keeps_the_ini_files_shape(self) -> None:
        for options, size in (("Width=300 Height=100", (30, 10)), ("Height=7", (30, 7)), ("Width=500", (30, 23))):
            self.write("a.ini", f"Input_File_Name=scene.pov {options}")
            self.assertEqual(self.size("a.ini", "30"), size)

    def test_every_subset_has_the_first_frames_shape_and_speaks_once(self) -> None:
        self.write("scene.pov", HEADER + 'camera { right x * (2 + clock) } #debug "said"')
        self.assertEqual(self.size("scene.pov", "12", "--frames=3", "--subset=3", name="a3.png"), (12, 6))
        self.assertEqual(self.tileray("scene.pov", "12", "--region=0,0,2,2")[1].count("said"), 1)

    def test_looking_for_the_camera_writes_nothing(self) -> None:
        self.write("scene.pov", HEADER + '#fopen F "log" append')
        self.assertIn("give both", self.tileray("scene.pov", "12", status=1)[1])
        self.assertEqual(self.files(), ["scene.pov"])


class FlagTest(ProgramTest):
    def test_a_threshold_may_follow_its_flag(self) -> None:
        def picture(*words: str) -> bytes:
            return self.tileray("scene.pov", *words, "-o", "-")[0]

        usual = picture("32", "24", "--antialias")
        self.assertEqual(picture("--antialias", "32", "24"), usual)
        self.assertEqual(picture("--antialias", "32.0", "24.0"), usual)
        self.assertEqual(picture("--antialias", "0.01", "32", "24"), picture("--antialias=0.01", "32", "24"))
        self.assertNotEqual(picture("--antialias", "0.01", "32", "24"), usual)

    def test_a_subset_may_be_a_list(self) -> None:
        self.tileray(*TINY, "--frames=12", "--subset=11,3,7..8,3", "-o", "a.png")
        self.assertEqual([path.name for path in sorted(self.folder.glob("*.png"))], ["a03.png", "a07.png", "a08.png", "a11.png"])
        self.tileray(*TINY, "--frames=12", "--subset=7", "-o", "b.png")
        self.assertEqual(self.read("a07.png"), self.read("b07.png"))
        self.tileray("scene.pov", "scene.pov", *TINY, "--subset=1,3", "-o", "c.png")
        self.assertEqual(sorted(path.name for path in self.folder.glob("c*")), ["c1.png", "c3.png"])
        for subset in ("3,13", "3,,4", "3,x"):
            self.tileray(*TINY, "--frames=12", f"--subset={subset}", status=2)

    def test_a_name_may_say_where_the_number_goes(self) -> None:
        self.write("##%d/keep", "")
        for pattern, name in (("a_%04d.png", "a_0007.png"), ("b_###_left.png", "b_007_left.png"), ("%d.png", "7.png"),
                              ("take#2.png", "take#207.png"), ("100%done.png", "100%done07.png"), ("%s%n.png", "%s%n07.png"),
                              ("##%d/c.png", "##%d/c07.png")):
            self.tileray(*TINY, "--frames=12", "--subset=7", "-o", pattern)
            self.assertTrue((self.folder / name).exists(), self.files())
        self.tileray("povray", "scene.pov", "+W2", "+H2", "+KFF2", "+Op##.png")
        self.assertIn("p##2.png", self.files())

    def test_povrays_switches_stop_the_render(self) -> None:
        for word in ("+W640", "-D", "-W640", "+Iscene.pov", "Width=640", "+A"):
            self.assertIn(f"{word}: POV-Ray's switches and options go after `tileray povray`",
                          self.tileray("scene.pov", word, status=2)[1])
        self.assertEqual(self.files(), ["scene.pov"])
        self.write("+a.pov", SCENE)
        self.tileray("+a.pov", "2x2", "-alpha", "-output=b.png")


class StreamTest(ProgramTest):
    def pipe(self, text: bytes, *arguments: str, status: int = 0) -> tuple[bytes, str]:
        process = self.start(TILERAY, *arguments, stdin=subprocess.PIPE)
        output, errors = process.communicate(text)
        self.assertEqual(process.returncode, status, errors)
        return output, errors.decode(errors="replace")

    def test_a_piped_scene_gives_the_files_picture(self) -> None:
        expected = self.tileray(*TINY, "--frames=2", "-o", "-")[0]
        self.write("stdin.pov", "not this")
        for text in (SCENE, "\ufeff" + SCENE.replace("\n", "\r\n"), '// a\r#include "scene.pov"'):
            self.assertEqual(self.pipe(text.encode(), "-", "8x6", "--frames=2", "-o", "-")[0], expected)
        self.pipe(SCENE.encode(), "-", "8")
        self.assertTrue(self.read("stdin.ppm").startswith(b"P6\n8 6\n"))

    def test_povrays_names_for_the_streams(self) -> None:
        self.tileray("povray", "scene.pov", "+W8", "+H6")
        self.assertEqual(self.pipe(SCENE.encode(), "povray", "+I-", "+W8", "+H6", "+Ostdout")[0], self.read("scene.png"))

    def test_a_bad_pipe_is_named(self) -> None:
        self.assertIn("stdin:2:1", self.pipe(b"\noops", "-", status=1)[1])
        self.assertIn("UTF-16", self.pipe(SCENE.encode("utf-16"), "-", status=1)[1])
        self.assertIn("empty", self.pipe(b"", "-", status=2)[1])
        self.assertIn("only one", self.pipe(SCENE.encode(), "-", "-", status=2)[1])
        self.assertEqual(self.files(), ["scene.pov"])


class CheckTest(ProgramTest):
    def test_a_check_makes_no_file_and_needs_no_worker(self) -> None:
        self.write("scene.pov", SCENE + '#declare T = now; #warning "mind"')
        output, errors = self.tileray("scene.pov", "--check", "--workers=@missing", "-o", "a.mp4")
        self.assertEqual(output, b"scene.pov: no errors\n")
        self.assertIn("mind", errors)
        self.assertEqual(self.files(), ["scene.pov"])

    def test_every_frame_is_checked(self) -> None:
        self.write("scene.pov", HEADER + "#if (frame_number = 4) oops #end")
        errors = self.tileray("scene.pov", "--check", "--frames=9", status=1)[1]
        for part in ("frame 4", "scene.pov:2:24", "1 of 9 frames"):
            self.assertIn(part, errors)
        self.assertEqual(self.tileray("scene.pov", "--check", "--frames=3")[0], b"3 frames: no errors\n")


class CompletionTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("my scenes/a.pov", "")
        self.flags = set(re.findall(r"^  (--\w+=?)", self.tileray("--help")[0].decode(), re.MULTILINE))
        for shell in ("bash", "zsh"):
            (self.home / shell).write_bytes(self.tileray("completions", shell)[0])

    def bash(self, *words: str) -> set[str]:
        script = (f"source ~/bash; COMP_WORDS=(tileray {shlex.join(words)}); COMP_CWORD={len(words)}; _tileray;"
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        return set(self.finish(self.start("bash", "-c", script))[0].decode().splitlines()) - {""}

    def test_bash_offers_flags_values_commands_and_files(self) -> None:
        self.assertEqual(self.bash("--"), self.flags | {"--help", "--version"})
        self.assertEqual(self.bash("s"), {"status", "scene.pov"})
        self.assertEqual(self.bash("--format", "=", "p"), {"png", "ppm"})
        self.assertEqual(self.bash("--library_path", "="), {"my scenes"})
        self.assertEqual(self.bash("--threads", ""), set())
        self.assertEqual(self.bash("--alpha", "s"), {"scene.pov"})

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh_completes_typed_lines(self) -> None:
        (self.home / "zsh").rename(self.home / "_tileray")
        (self.home / ".zshrc").write_text(
            'fpath=(~ $fpath); autoload compinit; compinit -u -D; tileray() { print -r -- "$*" >> ~/lines }')
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.environment["TERM"] = "dumb"
        shell = self.start("zsh", "-di", stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
        os.write(ours, b"tileray sce\t--form\tpn\t--work\ta --cyc\t\ntileray keyg\t\nexit\n")
        self.finish(shell)
        self.assertEqual((self.home / "lines").read_text(), "scene.pov --format=png --workers=a --cyclic\nkeygen\n")
        self.assertNotRegex(os.read(ours, 1 << 16), rb"_\w+:\d+: ")  # How zsh reports a fault in a function.

    def test_another_shell_is_a_wrong_call(self) -> None:
        self.assertIn("bash or zsh", self.tileray("completions", "fish", status=2)[1])


if __name__ == "__main__":
    unittest.main()
