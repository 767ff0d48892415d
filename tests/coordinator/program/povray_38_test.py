"""The files and options of POV-Ray 3.8. Figures were read from 3.8.0-beta.2."""

import io
import statistics
import unittest

from harness import ProgramTest
from PIL import Image

DITHERS = "B2 B3 B4 BN BNX AT BK D1 D2 FS JN S2 S3 ST".split()


class Povray38Test(ProgramTest):
    def picture(self, *switches: str, version: str = "3.8", color: str = "<0.2, 0.4, 0.1>", side: int = 1) -> bytes:
        self.write("flat.pov", f"#version {version}; global_settings {{ assumed_gamma 1 }} background {{ rgb {color} }}")
        return self.tileray("povray", "+Iflat.pov", f"+W{side}", f"+H{side}", "+O-", *switches)[0]

    def test_ppm_is_bt709_unless_a_gamma_is_given(self) -> None:
        bt709, srgb = bytes([111, 160, 74]), bytes([124, 170, 89])
        self.assertEqual(self.picture("+FP")[-3:], bt709)
        self.assertEqual(self.picture("+FP", "File_Gamma=sRGB")[-3:], srgb)
        self.assertEqual(self.picture("+FP", version="3.7")[-3:], srgb)
        self.assertEqual(self.picture("+FP", "File_Gamma=BT2020", version="3.7")[-3:], bt709)
        self.picture()
        self.assertEqual(self.tileray("flat.pov", "1x1", "--output=-")[0][-3:], srgb)

    def test_png_records_the_nearest_power(self) -> None:
        self.assertAlmostEqual(Image.open(io.BytesIO(self.picture("+FN", "File_Gamma=BT709"))).info["gamma"], 1 / 1.9, 4)

    def test_depths_go_down_to_one_bit_and_may_be_grey(self) -> None:
        self.assertEqual(Image.open(io.BytesIO(self.picture("+FN3"))).tobytes(), bytes([0x6D, 0xB6, 0x49]))
        self.assertEqual(self.picture("+FP1", color="<0.4, 0.6, 1>"), b"P6\n1 1\n1\n\0\1\1")
        self.assertEqual(self.picture("+FPg12"), b"P5\n1 1\n4095\n\x04\xe7")
        self.assertEqual(Image.open(io.BytesIO(self.picture("+FNg"))).tobytes(), b"\x96")
        self.assertIn(b"\n31\n", self.picture("+FP1", version="3.7"))

    def test_compression_picks_text_and_runs(self) -> None:
        self.assertEqual(self.picture("+FP", "Compression=0"), b"P3\n1 1\n255\n111 160 74\n")
        self.assertEqual(self.picture("+FT", "Compression=1", side=9), self.picture("+FC", side=9))
        self.assertEqual(self.picture("+FP", "Compression=0", version="3.7")[:2], b"P6")

    def test_every_dither_keeps_the_light(self) -> None:
        pictures = set()
        for dither in DITHERS:
            samples = self.picture("+FP2", "File_Gamma=2", f"+TH{dither}", color="0.3", side=64)[-64 * 64 * 3:]
            # Atkinson's drops a quarter of each error, and a small pattern has few steps.
            slack = 0.03 if dither in ("AT", "B2", "B3") else 0.006
            self.assertAlmostEqual(statistics.fmean((level / 3)**2 for level in samples), 0.3, delta=slack, msg=dither)
            pictures.add(samples)
        self.assertEqual(len(pictures), len(DITHERS))

    def test_the_usual_dither_is_blue_noise(self) -> None:
        picture = self.picture("+FP1", "+TH", color="0.1", side=64)
        self.assertEqual(picture, self.picture("+FP1", "+THBN", color="0.1", side=64))
        lit = {(i % 64, i // 64) for i, level in enumerate(picture[-64 * 64 * 3::3]) if level}
        self.assertEqual(len(lit), 410)
        # At random, a fifth of them would have a neighbour to the right or below.
        self.assertFalse([(x, y) for x, y in lit if {((x + 1) % 64, y), (x, (y + 1) % 64)} & lit])

    def test_hdr_is_dithered(self) -> None:
        mantissas = self.picture("+FH", "+TH", color="200.3/256", side=64)[-64 * 64 * 4::4]
        self.assertAlmostEqual(statistics.fmean(mantissas), 200.3, delta=0.01)

    def test_method_3_gives_the_same_bytes_on_workers(self) -> None:
        flags = ["scene.pov", "70x50", "--output=-", "--antialias", "--antialias_method=3"]
        tuned = [*flags, "--stochastic_seed=5", "--antialias_confidence=0.95"]
        local = self.tileray(*tuned)[0]
        self.assertEqual(self.tileray(*tuned, f"--workers={self.start_workers(2)}")[0], local)
        self.assertNotEqual(self.tileray(*flags)[0], local)

    def test_its_switches_are_known(self) -> None:
        self.assertEqual(self.picture("+FP", "-CC", "+A", "+AM3", "+AC0.5", "+SS7"), self.picture("+FP"))


if __name__ == "__main__":
    unittest.main()
