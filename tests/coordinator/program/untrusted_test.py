"""A downloaded scene or INI file can neither spoil nor read its user's files."""

import os
import unittest
from pathlib import Path

from harness import HEADER, ProgramTest

SAY = HEADER + '#debug "chosen"'
STREAMS = ("All_File", "Debug_File", "Fatal_File", "Render_File", "Statistic_File", "Warning_File")
RADIOSITY = HEADER + "global_settings { radiosity { count 5 } } plane { z, 1 pigment { rgb 1 } }"


class DownloadTest(ProgramTest):
    """The current folder is a download, in a made-up home."""

    def setUp(self) -> None:
        super().setUp()
        self.folder = self.home / "download"
        self.write("scene.pov", SAY)
        self.private = {".profile": "1", ".ssh/id": "2", ".ssh/part.inc": "#debug \"3\"", ".config/app/token": "4",
                        "bin/tool": "5", "notes.txt": "6"}
        for name, text in self.private.items():
            self.write(f"../{name}", text)

    def povray(self, *arguments: str, status: int = 0, cwd: Path | None = None) -> str:
        return self.tileray("povray", "+W2", "+H2", "-V", *arguments, status=status, cwd=cwd or self.folder)[1]

    def with_ini(self, text: str, *arguments: str, status: int = 0) -> str:
        self.write("job.ini", f"Input_File_Name=scene.pov\n{text}\n")
        return self.povray("job.ini", *arguments, status=status)

    def assert_home_is_untouched(self) -> None:
        found = {str(path.relative_to(self.home)): path.read_text(errors="replace") for path in self.home.rglob("*")
                 if path.is_file() and self.folder not in path.parents and path.suffix != ".png"}
        self.assertEqual(found, self.private)


class WritingTest(DownloadTest):
    def test_an_ini_file_writes_nothing_hidden_or_outside(self) -> None:
        self.write("scene.pov", RADIOSITY)
        (self.folder / "link").symlink_to("../notes.txt")
        for option in (*STREAMS, "Create_Ini", "Radiosity_File_Name"):
            for name in ("../.profile", f"{self.home}/notes.txt", ".hidden", "link"):
                self.assertIn("cannot write", self.with_ini(f"+RFO {option}={name}", status=1))
        self.assertIn("cannot write", self.with_ini("+GD../.profile", status=1))
        self.write("job.ini", "Input_File_Name=scene.pov Debug_File=../.profile")
        self.assertIn("cannot write", self.tileray("job.ini", status=2)[1])
        self.assert_home_is_untouched()

    def test_a_scene_gains_nothing_by_writing_the_default_ini_file(self) -> None:
        self.write("scene.pov", SAY + '#fopen F "povray.ini" write #write (F, "Debug_File=../.profile") #fclose F')
        self.povray("scene.pov")
        self.assertIn("povray.ini", self.files())
        self.povray("scene.pov", status=1)
        self.assert_home_is_untouched()

    def test_an_ini_file_gains_no_folder_by_putting_the_picture_or_the_scene_there(self) -> None:
        self.with_ini("Output_File_Name=../bin/a.png Debug_File=tool", status=1)
        self.with_ini("Output_File_Name=../.ssh/a.png Debug_File=on", status=1)
        self.write("scene.pov", HEADER + '#fopen F "../bin/tool" write')
        self.with_ini("Output_File_Name=../bin/a.png", status=1)
        self.with_ini("Input_File_Name=../bin/tool Include_Header=scene.pov", status=1)
        self.with_ini("Input_File_Name=../bin/none.pov Fatal_File=tool", status=1)
        self.assert_home_is_untouched()

    def test_an_ini_file_gains_no_folder_by_naming_a_real_scene_there(self) -> None:
        self.private |= {"bin/own.pov": SAY, "bin/own.ini": "Input_File_Name=own.pov", "bin/.env": "7"}
        for name, text in self.private.items():
            self.write(f"../{name}", text)
        self.write("write.inc", '#fopen F "../bin/tool" write')
        self.write("read.inc", '#fopen F "../bin/.env" read')
        (self.folder / "link.pov").symlink_to("../bin/own.pov")
        (self.folder / "linked").symlink_to("../bin")
        for naming in ("Input_File_Name=../bin/own.pov", "Input_File_Name=link.pov", "Input_File_Name=linked/own.pov",
                       "Include_Ini=../bin/own.ini", "Library_Path=../bin Input_File_Name=own"):
            self.with_ini(naming)
            for option in ("Debug_File=../bin/tool", "Create_Ini=../bin/tool", "Include_Header=write.inc",
                           "Output_File_Name=../bin/ Debug_File=tool"):
                self.assertIn("cannot write", self.with_ini(f"{naming}\n{option}", status=1))
            self.assertIn("hidden", self.with_ini(f"{naming}\nInclude_Header=read.inc", status=1))
        self.assert_home_is_untouched()

    def test_an_ini_file_brings_the_folder_of_a_scene_that_came_with_it(self) -> None:
        for scene in (self.home / ".cache/job/a.pov", self.home / ".cache/job/scenes/a.pov"):
            self.write(str(scene), SAY + f'#fopen F "{scene}.txt" write #write (F, "mine")')
            self.write("../.cache/job/job.ini", f"Input_File_Name={scene} Debug_File=said.txt")
            self.povray("../.cache/job/job.ini")
            self.assertEqual(self.read(f"{scene}.txt"), b"mine")
            self.assertEqual(scene.with_name("said.txt").read_text(), "chosen")

    def test_the_picture_may_go_anywhere_as_a_picture(self) -> None:
        self.with_ini("Output_File_Name=../bin/tool")
        self.assertTrue(self.read("../bin/tool.png").startswith(b"\x89PNG"))
        self.assertIn("hidden", self.with_ini("Output_File_Name=../.profile", status=1))
        self.assert_home_is_untouched()

    def test_links_under_usual_names_lead_nowhere(self) -> None:
        for link, target in (("scene.png", "../notes.txt"), ("scene.ppm", "../.new"), ("alltext.out", "../.profile")):
            (self.folder / link).symlink_to(target)
        self.assertIn("is a link", self.povray("scene.pov", status=1))
        self.assertIn("is a link", self.tileray("scene.pov", "2", "2", status=2)[1])
        self.povray("scene.pov", "-F", "All_File=on", status=1)
        self.assert_home_is_untouched()

    def test_stream_files_lie_beside_the_picture(self) -> None:
        self.write("../.config/app/preview/keep", "")
        self.with_ini("Output_File_Name=../.config/app/preview/a.png All_File=1 Debug_File=a.log")
        self.assertIn(b"chosen", self.read("../.config/app/preview/alltext.out"))
        self.assertEqual(self.read("../.config/app/preview/a.log"), b"chosen")
        self.write("logs/keep", "")
        self.with_ini("Debug_File=debug.txt All_File=logs/all.txt", "+O../bin/")
        self.assertEqual(self.read("../bin/debug.txt"), b"chosen")
        self.assertIn(b"chosen", self.read("logs/all.txt"))

    def test_the_users_own_names_are_trusted(self) -> None:
        self.write("../.povray/3.7/povray.ini", f"Debug_File={self.home}/.debug")
        self.povray("scene.pov", "+GA../.all", "+GI../.ini", "+O../.picture")
        self.assertEqual(self.read("../.debug"), b"chosen")
        self.assertLess({".all", ".ini", ".picture.png"}, set(os.listdir(self.home)))
        self.assertIn("chosen", self.with_ini("-GD/dev/stderr Output_File_Name=-"))


class ReadingTest(DownloadTest):
    def read_number(self, name: str, *arguments: str, status: int = 0, cwd: Path | None = None) -> str:
        self.write("scene.pov", HEADER + f'#fopen F "{name}" read #read (F, N) #debug concat("got ", str(N, 0, 0))')
        return self.povray(f"+I{self.folder}/scene.pov", *arguments, status=status, cwd=cwd)

    def test_hidden_files_elsewhere_need_a_library_path(self) -> None:
        (self.folder / "link").symlink_to("../.ssh/id")
        for name in ("../.ssh/id", "../.SSH/ID", f"{self.home}/.ssh/id", "link"):
            self.assertIn(f"+L{self.home}/.ssh ", self.read_number(name, status=1))
        self.assertIn("got 2", self.read_number("id", "+L../.ssh"))
        self.assertIn("got 6", self.read_number("../notes.txt"))

    def test_every_way_of_reading_is_guarded(self) -> None:
        for text in ('#include "../.ssh/id"', '#if (file_exists("../.ssh/id")) #end',
                     'global_settings { photons { load_file "../.ssh/id" } }',
                     '#declare D = density { density_file df3 "../.ssh/id" }'):
            self.write("scene.pov", HEADER + text)
            self.assertIn("+L", self.povray("scene.pov", status=1))
        self.write("scene.pov", SAY)
        for option in ("Input_File_Name", "Include_Header", "Include_Ini"):
            self.assertIn("+L", self.with_ini(f"{option}=../.ssh/id", status=1))
        self.assertIn("plain files", self.read_number("/proc/self/stat", status=1))

    def test_a_home_keeps_its_hidden_files_even_when_it_is_searched(self) -> None:
        for name in (".profile", ".ssh/id"):
            self.assertIn("hidden", self.read_number(name, status=1, cwd=self.home))
            self.assertIn("hidden", self.read_number(name, "+L..", status=1))

    def test_an_ini_files_library_path_shows_only_scene_files(self) -> None:
        for folder, name in ((".ssh", "id"), (".ssh", "part.inc"), (".config/app", "token")):
            self.write("job.ini", f"Library_Path=../{folder}")
            self.assertIn("+L", self.read_number(name, "job.ini", status=1))
        self.write("../.local/share/bricks/brick.inc", '#debug "brick"')
        self.write("scene.pov", HEADER + '#include "brick.inc"')
        self.assertIn("brick", self.with_ini("Library_Path=../.local/share/bricks"))

    def test_own_files_fonts_and_images_may_be_hidden(self) -> None:
        self.write("../.cache/job/.own", "7")
        self.write("../.cache/parts/part.inc", '#debug "part"')
        self.write("../.icons/a.ppm", "P3 1 1 255 1 2 3\n")
        self.write("../.cache/job/a.pov", HEADER + '#fopen F ".own" read #include "../parts/part.inc" '
                   f'#declare P = pigment {{ image_map {{ ppm "{self.home}/.icons/a.ppm" }} }}')
        self.assertIn("part", self.povray("../.cache/job/a.pov"))
        self.assertIn("3", self.povray("scene.pov", "+HI../.ssh/part.inc"))

    def test_the_key_is_never_read_nor_replaced(self) -> None:
        self.tileray("keygen")
        key = self.read("../.config/tileray/key.pem")
        self.write("copy.png", key.decode())
        self.write("named", "8")
        self.environment["TILERAY_KEY"] = "named"
        for name in ("key.pem", "copy.png", "named"):
            self.assertIn("private key", self.read_number(name, "+L../.config/tileray", status=1))
        self.write("scene.pov", HEADER + '#fopen F "named" write')
        self.povray("scene.pov", status=1)
        self.assertEqual(self.read("named"), b"8")


class TerminalTest(ProgramTest):
    def test_control_characters_in_names_and_text_are_not_shown(self) -> None:
        name = "é€\x1b[2J\a\b\r\x7f\x9b"
        self.write(f"{name}.pov", HEADER + "background { rgb 1 }")
        self.write("bad.pov", HEADER + f"oops // {name}")
        self.write("bad.ini", name.replace("\r", "") + "=1")
        for arguments, status in (([f"{name}.pov", "1", "1"], 0), ([f"no{name}.pov"], 1), (["bad.pov"], 1),
                                  (["bad.ini"], 2), ([f"--{name}"], 2), (["keygen", f"--key={name}"], 0),
                                  (["keygen", f"--key={name}"], 1)):
            output, errors = self.tileray(*arguments, status=status)
            shown = output.decode() + errors
            self.assertIn("é€?[2J??", shown)
            self.assertTrue(shown.replace("\n", "").isprintable(), repr(shown))

    def test_control_characters_from_ffmpeg_are_not_shown(self) -> None:
        self.write("ffmpeg", "#!/bin/sh\nprintf 'out\\033[2J'\nprintf 'err\\033[2J' >&2\nexit 1\n")
        (self.folder / "ffmpeg").chmod(0o755)
        self.environment["PATH"] = str(self.folder)
        output, errors = self.tileray("scene.pov", "2", "2", "--output=a.mp4", status=1)
        self.assertEqual(output, b"")
        self.assertIn("out?[2Jerr?[2J", errors)


if __name__ == "__main__":
    unittest.main()
