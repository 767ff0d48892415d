"""A table of command lines, through POV-Ray and through the link that stands in for it."""

import io
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import HEADER, PATIENCE_S, POVRAY_LINK, SCENE, ProgramTest
from PIL import Image

POVRAY = shutil.which("povray", path="/usr/bin:/usr/local/bin")
FILES = {
    "a.pov": SCENE,
    "sub/b.pov": SCENE,
    "old.pov": SCENE.replace(HEADER, ""),
    "dark.pov": SCENE.replace("assumed_gamma 1", "assumed_gamma 2.2"),
    "flat.pov": HEADER + "background { rgb <0.213, 0.507, 0.731> }",
    "bad.pov": "sphere { 0 }}",
    "uses.pov": HEADER + '#include "mine.inc"\nbackground { Mine }',
    "sub/mine.inc": "#declare Mine = rgb <0.1, 0.9, 0.3>;",
    "head.inc": "#declare Red = 0.1;",
    "clocks.pov": HEADER + "background { rgb <clock / 4 + clock_delta / 8, frame_number / 20 + final_frame / 40, "
                           "clock_on / 4 + image_height / 100> }",
    "sizes.ini": "+H9 ; all\nInput_File_Name=a.pov\n[wide]\nWidth=50\n[tall]\nWidth=5\n",
}
# Each follows "-D +W32 +H24".
CALLS = """
a.pov
+Ia
+Isub/b.pov
+Ib +Lsub
+Isub/b.pov +Osub
a.pov +Osub/
a.pov +Ox.tga
a.pov +Ox.PNG
a.pov '+O"x y.png"'
a.pov +O-
a.pov +O- +FP
a.pov -F
a.pov -FP +F
a.pov +FN16
a.pov +FN5
a.pov +FN12 +UA
a.pov +UA
a.pov +FNg
a.pov Grayscale_Output=on +UA
a.pov +FP16
a.pov +FP6 +UA
a.pov +FP16 Grayscale_Output=on
a.pov +FT
a.pov +FC +UA
a.pov +FB +W31
a.pov +FB +UA
a.pov +FJ
a.pov +FJ Compression=30
a.pov +FH
a.pov +FH +UA
a.pov +FE
a.pov +FE +UA
a.pov File_Gamma=2.2
a.pov File_Gamma=1 +FP
old.pov File_Gamma=1.5
old.pov +FN10
old.pov +FH Display_Gamma=1.8
old.pov +MV3.7
dark.pov +FNg
dark.pov +FP12 Grayscale_Output=on
dark.pov +UA +FN12
flat.pov +THb2
flat.pov +THb3
flat.pov +THb4 +FN5
flat.pov +THd1 +FN5
flat.pov +FN5 +THd2
flat.pov +FN5 +TH
a.pov +SC5 +EC20 +SR0.25 +ER0.8
a.pov +SR10 +ER1 +UA
a.pov +ER99
a.pov +A0.0 +R2 -J
a.pov +A0.1 +AM2 +J0.5
a.pov +Q3
a.pov Declare=Red=0.2 Declare=Red=0.9
a.pov +HIhead.inc
uses.pov +Lsub
uses.pov
sizes
sizes.ini[WIDE] +H7
sizes[tall]
a.pov Height=20.9 +C +P +X10 +MB5 +BM2 -UV +UF
clocks.pov +K0.3
clocks.pov +KFF3
clocks.pov +KFF9 +KC +SF8
clocks.pov +KFI0 +KFF4 +KI1 +KF3 +STP2 +Osub/f.png
clocks.pov +KFF10 +SF0.3 +EF0.5
clocks.pov +KFF4 +EF3
clocks.pov +KFF0
clocks.pov +KFI1 +KFF1
bad.pov
absent.pov
absent.ini
a.pov +Oabsent/x.png
a.pov +Z
a.pov Nonsense=1
a.pov Width=wide
a.pov +FX
""".strip().splitlines()


@dataclass
class Picture:
    facts: tuple[object, ...]  # Must be equal.
    samples: np.ndarray


def read_png(data: bytes) -> Picture:
    """PIL drops the low bytes of 16-bit colour."""
    chunks: dict[bytes, bytes] = {}
    rest = data[8:]
    while rest:
        length = int.from_bytes(rest[:4], "big")
        chunks[rest[4:8]] = chunks.get(rest[4:8], b"") + rest[8:8 + length]
        rest = rest[12 + length:]
    height, depth = int.from_bytes(chunks[b"IHDR"][4:8], "big"), chunks[b"IHDR"][8]
    step = len(chunks[b"sBIT"]) * depth // 8
    filtered = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1).tolist()
    rows = [[0] * (step + len(filtered[0]) - 1)]
    for kind, *differences in filtered:
        row = [0] * step
        for difference, corner, up in zip(differences, rows[-1], rows[-1][step:]):
            left = row[-step]
            paeth = min((left, up, corner), key=lambda near: abs(left + up - corner - near))
            row.append((difference + (0, left, up, (left + up) // 2, paeth)[kind]) % 256)
        rows.append(row)
    samples = np.array(rows, np.uint8)[1:, step:].copy().view(f">u{depth // 8}") >> (depth - chunks[b"sBIT"][0])
    return Picture(tuple(chunks.get(name) for name in (b"IHDR", b"gAMA", b"sRGB", b"sBIT")), samples)


def read_ppm(data: bytes) -> Picture:
    header = re.match(rb"(P[56])\s(?:#.*\n)*(\d+) (\d+)\s(\d+)\s", data)
    assert header
    return Picture(header.groups(), np.frombuffer(data[header.end():], ">u2" if int(header[4]) > 255 else "u1"))


def read_light(data: bytes) -> Picture:
    """EXR and HDR, which POV-Ray shows at half their brightness over green."""
    kind = "hdr" if data.startswith(b"#?") else "exr"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"light.{kind}").write_bytes(data)
        Path(folder, "show.pov").write_text(HEADER + f"""
            #declare Light = pigment {{ image_map {{ {kind} "light.{kind}" }} translate -0.5 }}
            #debug concat("size ", vstr(2, max_extent(Light), "x", 0, 0), "\\n")
            camera {{ orthographic right x up y }} background {{ green 0.5 }}
            plane {{ z, 1 pigment {{ Light }} finish {{ ambient 0 emission 0.5 }} }}""")
        result = subprocess.run([str(POVRAY), "show.pov", "-D", "+W32", "+H24", "+FP", "+O-", "File_Gamma=1"],
                                cwd=folder, capture_output=True, check=True)
    return Picture((kind, re.findall(rb"size \d+x\d+", result.stderr)[0]), read_ppm(result.stdout).samples)


def read_picture(data: bytes) -> Picture:
    if data.startswith(b"\x89PNG"):
        return read_png(data)
    if data.startswith(b"P"):
        return read_ppm(data)
    if data.startswith((b"#?", b"v/1")):
        return read_light(data)
    image = Image.open(io.BytesIO(data))
    stored = {"TGA": data[:3] + data[16:18], "BMP": data[28:30], "JPEG": getattr(image, "quantization", None)}
    return Picture((image.format, image.mode, image.size, stored[str(image.format)]), np.asarray(image))


@unittest.skipUnless(POVRAY, "needs POV-Ray")
class AgainstPovRayTest(ProgramTest):
    def outcome(self, program: str, name: str, call: str) -> tuple[int, dict[str, Picture]]:
        folder = self.folder / name
        for file, text in FILES.items():
            self.write(f"{name}/{file}", text)
        result = subprocess.run([program, "-D", "+W32", "+H24", "+WT1", *shlex.split(call)], cwd=folder,
                                env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE_S)
        made = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*")
                if path.is_file() and path.suffix != ".pov-state" and path.name != ".tileray-frames"}
        made["standard output"] = result.stdout
        return result.returncode, {file: read_picture(data) for file, data in made.items() if data and file not in FILES}

    def test_same_files_pixels_and_exit_statuses(self) -> None:
        def both(number: int) -> list[tuple[int, dict[str, Picture]]]:
            return [self.outcome(str(program), f"{whose}{number}", CALLS[number])
                    for whose, program in (("theirs", POVRAY), ("ours", POVRAY_LINK))]

        # POV-Ray spends most of a small render asleep.
        with ThreadPoolExecutor(8) as pool:
            outcomes = list(pool.map(both, range(len(CALLS))))
        for call, ((their_status, theirs), (our_status, ours)) in zip(CALLS, outcomes):
            with self.subTest(call):
                self.assertEqual(our_status, their_status)
                self.assertEqual(sorted(ours), sorted(theirs))
                for name, picture in theirs.items():
                    self.assertEqual(ours[name].facts, picture.facts)
                    off = np.abs(ours[name].samples.astype(float) - picture.samples)
                    # Dithering moves a pixel by one level, so these methods need to be exact.
                    self.assertLessEqual(np.mean(off > (0 if re.search(r"\+TH(b|d1)", call) else 1)), 0.01)
                    if "+TH" in call:
                        self.assertAlmostEqual(ours[name].samples.mean(), picture.samples.mean(), delta=0.02)


if __name__ == "__main__":
    unittest.main()
