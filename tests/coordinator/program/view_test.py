"""What the live view tells its page. browser_test.py has the page itself."""

import contextlib
import http.client
import re
import signal
import subprocess
import unittest
from typing import Any
from urllib.error import HTTPError

import numpy as np
from harness import HEADER, TILERAY, WORKER, ProgramTest, first_line
from PIL import Image
from viewer import Viewer

ENDLESS = ("scene.pov", "4000", "3000", "--antialias=0.0", "--antialias_depth=9", "--threads=1")
CHANGES = "/changes/0/0/0/0"

# Each has only one kind of light.
LIT_SCENES = {
    "radiosity": """
        global_settings { radiosity { count 100 recursion_limit 2 error_bound 1 } }
        camera { location -4 * z }
        box { -5, 5 hollow pigment { rgb <0.8, 0.6, 0.4> } finish { diffuse 0.8 ambient 0 } }
        box { <-4, 4.9, -4>, <4, 5, 4> pigment { rgb 1 } finish { emission 2 } }""",
    "media": """
        camera { location -3 * z }
        sphere { 0, 1.5 hollow pigment { rgbt 1 } interior { media { emission <0.3, 0.2, 0.1> } } }""",
    "photons": """
        global_settings { photons { count 50000 } }
        camera { location <0, 0.5, -4> look_at <0, 2, 0> }
        light_source { <0, 1, 0> rgb 1 spotlight point_at 0 radius 60 falloff 70 }
        box { <-1, -0.1, -1>, <1, 0, 1> pigment { rgb 0 } finish { reflection 1 } photons { target reflection on } }
        plane { -y, -2 pigment { rgb 1 } finish { ambient 0 } }""",
}


class AddressTest(ProgramTest):
    def get(self, path: str, host: str = "127.0.0.1") -> tuple[int, bytes]:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", self.secret + path, headers={"Host": f"{host}:{self.port}"})
            response = connection.getresponse()
            return response.status, response.read()

    def setUp(self) -> None:
        super().setUp()
        line = first_line(self.start(TILERAY, *ENDLESS, "--view", stderr=subprocess.DEVNULL))
        port, self.secret = re.findall(r"^live view at http://127\.0\.0\.1:(\d+)(/[0-9a-f]{32})/$", line)[0]
        self.port = int(port)

    def test_answers_only_to_its_own_name_and_loads_nothing(self) -> None:
        status, page = self.get("/")
        self.assertEqual(status, 200)
        self.assertNotIn(b"://", page)
        self.assertEqual(self.get("/", "localhost")[0], 200)
        self.assertEqual(self.get(CHANGES, "localhost.example"), (403, b""))
        self.assertEqual(self.get("/other")[0], 404)
        self.assertIn("cannot listen", self.tileray("scene.pov", f"--view_port={self.port}", status=1)[1])

    def test_does_nothing_without_the_secret(self) -> None:
        right = self.secret
        other = first_line(self.start(TILERAY, *ENDLESS, "--view", stderr=subprocess.DEVNULL)).split("/")[-2]
        for self.secret in ("", right[:-1], right + "0", "/" + other):
            for path in ("/", CHANGES, "/first/0/0/9/9", "/values/1/0/0", "/farewell"):
                self.assertEqual(self.get(path), (404, b""))


class ViewTest(ProgramTest):
    def view(self, *arguments: str) -> Viewer:
        self.render = self.start(TILERAY, *arguments, "--view", stderr=subprocess.DEVNULL)
        return Viewer(first_line(self.render))

    def view_with_frozen_worker(self, *arguments: str) -> Viewer:
        self.worker = self.start(WORKER, "--listen=127.0.0.1:0", "--threads=1", stderr=subprocess.DEVNULL)
        address = first_line(self.worker).split()[-1]
        self.worker.send_signal(signal.SIGSTOP)
        return self.view(*arguments, "--wait=forever", f"--workers={address}")

    def pixels(self, name: str) -> Any:
        with Image.open(self.folder / name) as picture:
            return np.asarray(picture.convert("RGBA"))

    def test_the_preview_has_the_real_lighting_before_any_shared_pass(self) -> None:
        for name, scene in LIT_SCENES.items():
            with self.subTest(name):
                self.write("lit.pov", HEADER + scene)
                self.tileray("lit.pov", "80x60", "-o", "real.png")
                real = self.pixels("real.png")[..., :3].mean(axis=(0, 1))
                viewer = self.view_with_frozen_worker("lit.pov", "320x240")
                viewer.follow_until(lambda: viewer.previews)
                self.assertEqual(viewer.tiles, [])
                self.assertGreater(real.min(), 20)
                np.testing.assert_allclose(viewer.previews[0][..., :3].mean(axis=(0, 1)), real, rtol=0.15)

    def test_the_preview_sharpens_and_the_end_is_finished(self) -> None:
        viewer = self.view_with_frozen_worker("scene.pov", "1280x720", "--alpha", "-o", "a.png")
        viewer.follow_until(lambda: viewer.preview_number == 2)
        self.assertEqual(viewer.previews[-1].shape, (180, 320, 4))
        self.worker.send_signal(signal.SIGCONT)
        viewer.follow_to("finished")
        np.testing.assert_array_equal(viewer.pixels, self.pixels("a.png"))
        self.finish(self.render)

    def test_a_chosen_rectangle_comes_first(self) -> None:
        viewer = self.view_with_frozen_worker("scene.pov", "640x640", "--tile=64", "--watch", "-o", "a.png")
        viewer.ask("first", 330, 450, 100, 20)
        self.worker.send_signal(signal.SIGCONT)
        viewer.follow_to("finished")
        self.assertEqual([tile[:2] for tile in viewer.tiles[:3]], [[320, 448], [384, 448], [0, 0]])
        self.tileray("scene.pov", "640x640", "-o", "plain.png")
        self.assertEqual(self.read("a.png"), self.read("plain.png"))

    def test_values_have_the_pictures_depth(self) -> None:
        self.write("flat.pov", HEADER + "background { rgb <0.25, 0.5, 3> }")
        for flags, expected in ((("--gamma=1", "--bits=16"), [16384, 32768, 65535]), (("--format=hdr",), [0.25, 0.5, 3])):
            viewer = self.view("flat.pov", "8x6", "--watch", *flags)
            viewer.follow_to("finished")
            self.assertEqual(viewer.ask("values", viewer.picture["id"], 7, 5)[0]["values"], expected)
        self.assertEqual(list(viewer.pixels[0, 0]), [137, 188, 255, 255])

    def test_a_poster_is_sent_reduced_but_any_part_in_full(self) -> None:
        viewer = self.view("scene.pov", "9001x20", "--watch", "-o", "a.png")
        viewer.follow_to("finished")
        whole = self.pixels("a.png")
        np.testing.assert_array_equal(viewer.pixels, whole[::3, ::3])
        np.testing.assert_array_equal(viewer.image("detail", viewer.picture["id"], 4400, 3, 99, 17, 1), whole[3:, 4400:4499])
        for wrong in ((9000, 0, 2, 1, 1), (0, 0, 0, 1, 1), (0, 0, 1, 1, 0), (2**32 - 1, 0, 2, 1, 1)):
            self.assertRaisesRegex(HTTPError, "404", viewer.ask, "detail", viewer.picture["id"], *wrong)

    def test_the_strip_has_frames_that_were_done_before_and_marks_bad_ones(self) -> None:
        self.write("spin.pov", '#include "scene.pov"\n#if (frame_number = 3) #error "bad" #end')
        call = ("spin.pov", "40x30", "--frames=4", "-o", "f#####.png")
        self.tileray(*call, "--subset=1")
        viewer = self.view(*call, "--watch")
        viewer.follow_to("failed")
        self.assertEqual([(slot["number"], slot["state"]) for slot in viewer.state["strip"]],
                         [(1, "done"), (2, "done"), (3, "failed"), (4, "done")])
        np.testing.assert_array_equal(viewer.image("frame", 0, 0, 0, 40, 30, 2), self.pixels("f00001.png")[::2, ::2])


if __name__ == "__main__":
    unittest.main()
