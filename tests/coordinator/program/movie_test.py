"""Frames that ffmpeg makes into a movie."""

import json
import shutil
import subprocess
import unittest

from harness import HEADER, ProgramTest

SMALL = ("scene.pov", "16", "12", "--frames=2")


@unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
class MovieTest(ProgramTest):
    def decode(self, name: str, *output: str, decoder: tuple[str, ...] = ()) -> bytes:
        return subprocess.check_output(
            ["ffmpeg", "-v", "error", *decoder, "-i", f"file:{name}", "-f", "rawvideo", *output, "-"], cwd=self.folder)

    def tags(self, name: str) -> list[str]:
        text = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", name], cwd=self.folder)
        return [json.loads(text)["streams"][0].get(f"color_{tag}") for tag in ("space", "primaries", "transfer")]

    def test_movie_without_ffmpeg_is_refused_before_the_render(self) -> None:
        _, errors = self.tileray(*SMALL, "--output=a.mp4", status=1, env={"PATH": str(self.home)})
        self.assertIn("needs ffmpeg", errors)
        self.assertEqual(self.files(), ["scene.pov"])

    def test_movie_holds_the_frames_in_order_whatever_its_name(self) -> None:
        self.write("scene.pov", HEADER + "background { rgb clock }")
        name = "-a:100%d $(b).mp4"
        self.tileray("scene.pov", "15", "11", "--frames=5", "--gamma=1", f"--output={name}")
        grey = self.decode(name, "-pix_fmt", "gray")
        self.assertEqual([round(level / 64) for level in grey[::16 * 12]], [0, 1, 2, 3, 4])
        self.assertEqual(self.tags(f"./{name}")[2], "linear")
        self.assertEqual(self.files(), [name, f"{name}.frames", "scene.pov"])

    def test_colours_are_bt709_and_say_so(self) -> None:
        self.write("scene.pov", HEADER + "background { srgb <30, 200, 60> / 255 }")
        for name in ("a.mp4", "a.mkv", "a.MOV", "a.webm"):
            self.tileray(*SMALL, f"--output={name}")
            self.assertEqual(self.tags(name), ["bt709", "bt709", "iec61966-2-1"], name)
            pixel = self.decode(name, "-vf", "scale=in_color_matrix=bt709:in_range=tv", "-pix_fmt", "rgb24")[:3]
            self.assertLessEqual(max(abs(a - b) for a, b in zip(pixel, (30, 200, 60))), 3, name)

    def test_rerun_gives_the_same_movie(self) -> None:
        self.tileray(*SMALL, "--output=a.mkv")
        first = self.read("a.mkv")
        self.tileray(*SMALL, "--output=a.mkv")
        self.assertTrue(self.read("a.mkv") == first)

    def test_alpha_is_kept_or_refused(self) -> None:
        self.write("scene.pov", HEADER + "sphere { 4 * z, 1 pigment { rgb 1 } }")
        for name in ("a.webm", "a.mov", "a.mkv", "a.gif"):
            self.tileray(*SMALL, "--alpha", f"--output={name}")
            # ffmpeg's own VP9 decoder passes over alpha.
            alpha = self.decode(name, "-pix_fmt", "rgba", decoder=("-c:v", "libvpx-vp9") if name == "a.webm" else ())[3::4]
            self.assertLess(alpha[0], 8, name)
            self.assertGreater(alpha[6 * 16 + 8], 247, name)
        self.assertIn("cannot hold it", self.tileray(*SMALL, "--alpha", "--output=a.mp4", status=2)[1])
        self.assertNotIn("a.mp4.frames", self.files())

    def test_alpha_of_an_ini_file_leaves_an_mp4_opaque(self) -> None:
        self.write("scene.pov", HEADER + "background { rgb 1 }")
        self.write("scene.ini", "Input_File_Name=scene.pov\nOutput_Alpha=True\n+W16 +H12 +KFF2")
        self.tileray("scene.ini", "--output=a.mp4")
        self.assertGreater(min(self.decode("a.mp4", "-pix_fmt", "gray")), 250)


if __name__ == "__main__":
    unittest.main()
