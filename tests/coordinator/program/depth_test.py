"""--depth."""

import signal
import struct
import unittest
import zlib
from typing import Any

import numpy as np
from harness import HEADER, SCENE, TILERAY, ProgramTest, wait_until
from PIL import Image

WALL = HEADER + "camera { right x } plane { z, 5 }\n"
FLAT = HEADER + "camera { orthographic right x }\n"


def exr_depths(data: bytes) -> Any:
    """Of a file with one channel of floats, in zipped blocks of 16 rows."""
    at, attributes = 8, {}
    while data[at] != 0:
        name, kind, rest = data[at:at + 300].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        attributes[name] = data[at:][:int.from_bytes(rest[:4], "little")]
        at += len(attributes[name])
    assert attributes[b"channels"][:3] == b"Z\0\2" and len(attributes[b"channels"]) == 19
    width, height = (last + 1 for last in struct.unpack("<4i", attributes[b"dataWindow"])[2:])
    pixels = b""
    for offset in struct.unpack_from(f"<{-(-height // 16)}Q", data, at + 1):
        top, size = struct.unpack_from("<2i", data, offset)
        block = data[offset + 8:][:size]
        if size < 4 * width * min(16, height - top):
            steps = np.frombuffer(zlib.decompress(block), np.uint8).astype(int)
            block = (np.cumsum(steps - 128) + 128).astype(np.uint8).reshape(2, -1).T.tobytes()
        pixels += block
    return np.frombuffer(pixels, "<f4").reshape(height, width)


class DepthTest(ProgramTest):
    def depths(self, text: str, *flags: str) -> Any:
        self.write("scene.pov", text)
        self.tileray("scene.pov", "21x21", "--depth=d.exr", *flags)
        return exr_depths(self.read("d.exr"))

    def levels(self, name: str) -> tuple[Any, float, float]:
        with Image.open(self.folder / name) as image:
            return np.asarray(image), float(image.info["depth_near"]), float(image.info["depth_far"])

    def test_it_is_the_distance_along_the_ray_through_each_centre(self) -> None:
        y, x = (np.mgrid[:21, :21] - 10) / 21
        expected = 5 * np.sqrt(1 + x * x + y * y)
        np.testing.assert_allclose(self.depths(WALL), expected, rtol=1e-6)
        blurred = WALL.replace("right x", "right x aperture 2 blur_samples 9 focal_point z")
        np.testing.assert_allclose(self.depths(blurred, "--antialias=0.0", "--alpha", "-o", "a.png"), expected, rtol=1e-6)

    def test_sky_and_what_is_outside_the_region_are_infinitely_far(self) -> None:
        depths = self.depths(FLAT + "box { <-1, 0.01, 2>, <1, 1, 3> }", "--region=0,0,5,21")
        expected = np.full((21, 21), np.inf)
        expected[:10, :5] = 2
        np.testing.assert_array_equal(depths, expected)

    def test_it_passes_only_what_the_picture_does_not_show(self) -> None:
        for modifiers, depth in [
                ("no_image", 5), ("pigment { rgbt 1 } hollow interior { media { emission 0.1 } }", 5), ("pigment { rgbf 1 }", 5),
                ("pigment { rgbt 0.5 }", 2), ("pigment { rgbf <1, 0, 0, 1> }", 2), ("pigment { rgbt 1 } interior { ior 1.5 }", 2),
                ("pigment { rgbt 1 } finish { reflection 0.1 }", 2)]:
            with self.subTest(modifiers):
                depths = self.depths(f"{FLAT} plane {{ z, 5 hollow }} box {{ <-1, -1, 2>, 3 {modifiers} }}")
                np.testing.assert_allclose(depths, depth, rtol=1e-6)

    def test_png_records_its_range(self) -> None:
        depths = self.depths(SCENE.replace("plane { y, -1", "disc { -y, y, 3"))
        seen = np.isfinite(depths)
        for flags, ends in (((), (depths.min(), depths[seen].max())), (("--depth_range=3.5..4",), (3.5, 4))):
            self.tileray("scene.pov", "21x21", "--depth=d.png", *flags)
            levels, near, far = self.levels("d.png")
            self.assertEqual((np.float32(near), np.float32(far)), ends)
            np.testing.assert_array_equal(levels == 65535, ~seen)
            np.testing.assert_allclose(near + levels[seen] / 65534 * (far - near), depths[seen].clip(near, far),
                                       rtol=0, atol=(far - near) / 65534)

    def test_png_of_one_distance_or_of_none(self) -> None:
        for text, expected in (("plane { z, 5 }", (0, 5, 5)), ("", (65535, 0, 0))):
            self.write("scene.pov", FLAT + text)
            self.tileray("scene.pov", "4x4", "--depth=d.png")
            levels, near, far = self.levels("d.png")
            self.assertEqual((*np.unique(levels), near, far), expected)

    def test_any_split_gives_the_same_bytes_and_leaves_the_picture_alone(self) -> None:
        self.write("scene.pov", SCENE + "global_settings { radiosity { count 5 } }\n"
                   "sphere { -z, 0.8 pigment { checker rgbt 1, rgb 1 scale 0.2 } }")
        self.tileray("scene.pov", "67x45", "-o", "plain.ppm")
        self.tileray("scene.pov", "67x45", "--depth=a.exr", "--threads=1")
        self.tileray("scene.pov", "67x45", "--depth=b.exr", "--tile=7", f"--workers={self.start_workers(2)}")
        self.tileray("scene.pov", "67x45", "--depth=c.exr", env=self.environment | self.lowest_cpu_level())
        self.assertTrue(self.read("a.exr") == self.read("b.exr") == self.read("c.exr"))
        self.assertEqual(self.read("scene.ppm"), self.read("plain.ppm"))

    def lowest_cpu_level(self) -> dict[str, str]:
        return {"TILERAY_CPU": "baseline"} if list(TILERAY.parents[1].glob("lib/tileray/*baseline*")) else {}

    def test_frames_are_numbered_and_a_rerun_makes_only_what_is_missing(self) -> None:
        self.write("scene.pov", FLAT + "plane { z, 1 + clock }")

        def traced(*flags: str) -> int:
            self.tileray("scene.pov", "10x10", "--frames=3", "--report=report.json", *flags)
            return sum(int(worker["pixels"]) for worker in self.report()["workers"])

        self.assertEqual([traced(), traced("--depth=d_##.png"), traced("--depth=d_##.png")], [300, 300, 0])
        self.assertEqual(self.report()["frames_skipped"], 3)
        self.assertEqual([self.levels(f"d_0{frame}.png")[1] for frame in (1, 2, 3)], [1, 1.5, 2])
        (self.folder / "d_02.png").unlink()
        self.assertEqual(traced("--depth=d_##.png"), 100)
        self.assertEqual(self.report()["frames_skipped"], 2)
        self.assertEqual(traced("--depth=d_##.png", "--depth_range=0..4"), 300)

    def test_several_scenes_are_numbered(self) -> None:
        self.write("a.pov", FLAT + "plane { z, 1 }")
        self.write("b.pov", FLAT + "plane { z, 2 }")
        self.tileray("a.pov", "b.pov", "4x4", "--depth=d.png")
        self.assertEqual([self.levels(f"d{place}.png")[1] for place in (1, 2)], [1, 2])

    def test_a_render_killed_among_its_depths_loses_neither_them_nor_its_picture(self) -> None:
        # Clear shells, which end a path for the picture at once, and which depths go all the way through.
        shells = "#for (I, 1, 400) sphere { 0, I pigment { rgbt 1 } hollow } #end"
        self.write("scene.pov", HEADER + f"global_settings {{ adc_bailout 2 }} {shells} plane {{ z, 500 }}")
        for side in (60, 85, 120, 170, 240, 340, 480, 680, 960):
            call = ["scene.pov", f"{side}x{side}", "--depth=d.exr", "--tile=20"]
            process = self.start(TILERAY, *call, "--threads=1")
            wait_until(lambda: process.poll() is not None or self.both_have_tiles())
            process.send_signal(signal.SIGKILL)
            process.wait()
            if not (self.folder / "d.exr").exists():
                break
            (self.folder / "d.exr").unlink()
            (self.folder / "scene.ppm").unlink(missing_ok=True)
        self.assertNotIn("scene.ppm", self.files())
        self.tileray("peek", "d.exr", "-o", "part.exr")
        errors = self.tileray(*call)[1]
        self.assertIn("resuming scene.ppm", errors)
        self.assertIn("resuming d.exr", errors)
        self.tileray(*call, "--depth=fresh.exr")
        self.assertTrue(self.read("d.exr") == self.read("fresh.exr"))
        part, whole = exr_depths(self.read("part.exr")), exr_depths(self.read("d.exr"))
        self.assertTrue(np.isfinite(part).any() and ((part == whole) | np.isinf(part)).all())
        self.assertEqual(list(self.folder.glob("*.checkpoint")), [])

    def both_have_tiles(self) -> bool:
        try:
            return sum(path.stat().st_size > 200 for path in self.folder.glob("*.checkpoint/*.journal")) == 2
        except FileNotFoundError:
            return False

    def test_wrong_calls_write_nothing(self) -> None:
        for flags, cause, status in [
                (["--depth=d.jpg"], ".exr or a .png", 2), (["--depth=a.png", "-o", "./a.png"], "a.png", 2),
                (["--depth=d.png", "--depth_range=4..2"], "NEAR..FAR", 2), (["--depth_range=1..2"], "--depth=", 2),
                (["--depth=d.exr", "--depth_range=1..2"], ".png", 2), (["--depth=none/d.png"], "none", 1)]:
            self.assertIn(cause, self.tileray("scene.pov", *flags, status=status)[1])
        self.assertEqual(self.files(), ["scene.pov"])


if __name__ == "__main__":
    unittest.main()
