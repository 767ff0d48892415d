"""Real programs that call POV-Ray get their pictures from a cluster, through the link."""

import importlib.util
import io
import os
import sys
import unittest

from harness import POVRAY_LINK, ProgramTest
from PIL import Image

ASE = """
from ase.build import molecule
from ase.io import write
write("picture.pov", molecule("CH3CH2OH"), povray_settings={"canvas_width": 160}).render()
"""
VAPORY = """
from PIL import Image
from vapory import Camera, LightSource, Pigment, Scene, Sphere, Texture
ball = Sphere([0, 1, 2], 2, Texture(Pigment("color", [1, 0, 1])))
scene = Scene(Camera("location", [0, 2, -3], "look_at", [0, 1, 2]), [LightSource([2, 4, -3], "color", [1, 1, 1]), ball])
Image.fromarray(scene.render(width=160, height=120, antialiasing=0.1)).save("picture.png")
"""
PYMOL = """
from pymol import cmd
cmd.fragment("trp")
cmd.show("spheres")
cmd.zoom()
cmd.ray(160, 120, renderer=1)
cmd.png("picture.png", prior=1)
"""


class CallersTest(ProgramTest):
    def assert_gets_picture(self, module: str, script: str) -> None:
        if importlib.util.find_spec(module) is None:
            self.skipTest(f"needs the Python module {module}")
        workers = self.start_workers(2)
        self.environment |= {"PATH": f"{POVRAY_LINK.parent}:{os.environ['PATH']}", "TILERAY_WORKERS": workers,
                             "TILERAY_REPORT": "report.json"}
        self.finish(self.start(sys.executable, "-c", script))

        picture = Image.open(io.BytesIO(self.read("picture.png")))
        self.assertEqual(picture.width, 160)
        self.assertGreater(len(set(picture.getdata())), 100)
        helpers = self.report()["workers"]
        self.assertLessEqual({worker["address"] for worker in helpers}, set(workers.split(",")))
        self.assertEqual(sum(worker["pixels"] for worker in helpers), picture.width * picture.height)

    def test_ase(self) -> None:
        self.assert_gets_picture("ase", ASE)

    def test_vapory(self) -> None:
        self.assert_gets_picture("vapory", VAPORY)

    def test_pymol(self) -> None:
        self.assert_gets_picture("pymol", PYMOL)


if __name__ == "__main__":
    unittest.main()
