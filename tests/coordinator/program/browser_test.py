"""The live view, in Chromium. Set TILERAY_SCREENSHOTS to a folder to keep what it saw."""

import os
import re
import signal
import subprocess
import unittest
from typing import Any

import numpy as np
from browser import IS_INSTALLED, open_browser
from harness import HEADER, SCENE, TILERAY, WORKER, ProgramTest, first_line, wait_until
from PIL import Image

MARKUP = "<img src=x onerror=document.title=1>&amp;"
NAME = MARKUP + ".pov"
# Places on the canvas are from its centre.
COLOR = """const [x, y, done] = arguments, canvas = document.getElementById('picture');
    requestAnimationFrame(() => done([...canvas.getContext('2d').getImageData(
        canvas.width / 2 + x, canvas.height / 2 + y, 1, 1).data].slice(0, 3)));"""


@unittest.skipUnless(IS_INSTALLED, "needs chromium, chromium-driver and python3-selenium")
class BrowserTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.browser = open_browser(downloads=self.home)
        self.addCleanup(self.browser.quit)
        self.workers: list["subprocess.Popen[bytes]"] = []

    def tearDown(self) -> None:
        self.assertEqual([entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"], [])

    def frozen_workers(self) -> tuple[str, str]:
        """They hold the render where the test wants to look at it. Returns the flags for them."""
        self.workers = [self.start(WORKER, "--listen=127.0.0.1:0", "--threads=1") for _ in range(2)]
        addresses = [first_line(worker).split()[-1] for worker in self.workers]
        self.signal_workers(signal.SIGSTOP)
        return "--wait=forever", f"--workers={','.join(addresses)}"

    def signal_workers(self, how: signal.Signals) -> None:
        for worker in self.workers:
            worker.send_signal(how)

    def view(self, *arguments: str) -> None:
        self.render = self.start(TILERAY, *arguments, "--view", stderr=subprocess.DEVNULL)
        self.browser.get(first_line(self.render).split()[-1])

    def element(self, name: str) -> Any:
        return self.browser.find_element("id", name)

    def text(self, name: str) -> str:
        self.color()  # It waits for the page to draw.
        return str(self.element(name).text)

    def wait_for(self, name: str, pattern: str) -> None:
        wait_until(lambda: re.search(pattern, self.text(name)))

    def color(self, x: int = 0, y: int = 0) -> list[int]:
        return list(self.browser.execute_async_script(COLOR, x, y))

    def pointer(self, x: int, y: int) -> Any:
        from selenium.webdriver import ActionChains

        return ActionChains(self.browser, duration=0).move_to_element(self.element("picture")).move_by_offset(x, y)

    def drag(self, x: int, y: int, right: int, down: int) -> None:
        self.pointer(x, y).click_and_hold().move_by_offset(right, down).release().perform()

    def read_pixel(self, x: int = 0, y: int = 0) -> list[int]:
        """Its place in the picture, and its values."""
        self.pointer(x, y).perform()
        return [int(number) for number in re.findall(r"[xyRGB] (\d+)", self.text("pixel"))]

    def press(self, keys: str) -> None:
        self.browser.find_element("tag name", "body").send_keys(keys)

    def pixels(self, name: str) -> Any:
        with Image.open(self.folder / name) as picture:
            return np.asarray(picture.convert("RGB"))

    def screenshot(self, name: str) -> None:
        if folder := os.environ.get("TILERAY_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")

    def test_a_render_goes_from_coarse_to_finished_and_the_page_outlives_it(self) -> None:
        self.write(NAME, SCENE)
        self.view(NAME, "1200x900", "--antialias=0.0", "-o", "a.png", *self.frozen_workers())
        wait_until(lambda: any(self.color(0, 250)))
        self.assertEqual(self.text("title"), NAME)
        self.assertEqual(self.browser.find_elements("tag name", "img"), [])
        self.assertEqual(len(self.read_pixel()), 2)
        self.assertIn("not rendered yet", self.text("pixel"))
        self.screenshot("coarse")

        self.signal_workers(signal.SIGCONT)
        self.finish(self.render)
        self.wait_for("status", "^finished$")
        self.assertIn("127.0.0.1:", self.text("workers"))
        sky = self.color(0, -300)
        self.element("tint").click()
        self.assertNotEqual(self.color(0, -300), sky)
        self.screenshot("tinted")
        x, y, *values = self.read_pixel(40, 30)
        self.assertEqual(values, list(self.pixels("a.png")[y, x]))
        self.element("save").click()
        wait_until(lambda: list(self.home.glob("*.png")))
        np.testing.assert_array_equal(self.pixels(str(*self.home.glob("*.png"))), self.pixels("a.png"))

    def test_zoom_and_pan_reach_single_pixels_even_of_a_poster(self) -> None:
        self.write("noise.pov", HEADER + "sky_sphere { pigment { granite scale 0.0001 } }")
        for width in (640, 9000):
            self.view("noise.pov", f"{width}x480", "-o", "a.png", "--watch")
            self.wait_for("status", "finished")
            picture, fit = self.pixels("a.png"), self.text("zoom")
            place = self.read_pixel(100, 10)[:2]
            self.pointer(100, 10).perform()
            self.browser.execute_script(
                "arguments[0].dispatchEvent(new WheelEvent('wheel', {deltaY: -240, clientX: pointer.clientX,"
                " clientY: pointer.clientY}))", self.element("picture"))
            self.assertNotEqual(self.text("zoom"), fit)
            np.testing.assert_allclose(self.read_pixel(100, 10)[:2], place, atol=width / 640)
            self.element("actual").click()
            self.press("+++++")
            self.assertEqual(self.text("zoom"), "3200%")
            x, y, *_ = self.read_pixel()
            self.drag(0, 0, -96, 64)
            self.assertEqual(self.read_pixel()[:2], [x + 3, y - 2])
            wait_until(lambda: self.read_pixel()[2:] == list(picture[y - 2, x + 3]))
            wait_until(lambda: list(picture[y - 2, x + 3]) in (self.color(-1, -1), self.color(1, 1), self.color(-1, 1)))
            self.screenshot(f"zoomed-{width}")
            self.element("fit").click()
            self.assertEqual(self.text("zoom"), fit)

    def test_two_fingers_zoom(self) -> None:
        self.view("scene.pov", "640x480", "--watch")
        self.wait_for("status", "finished")
        self.press("1")
        for kind, gap in (("touchStart", 100), ("touchMove", 200), ("touchMove", 300), ("touchEnd", 0)):
            fingers = [{"id": i, "x": 300 + i * gap, "y": 400} for i in range(2 if gap else 0)]
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        self.wait_for("zoom", "^300%$")

    def test_an_edit_can_be_flipped_and_an_error_is_shown_as_text(self) -> None:
        self.view("scene.pov", "640x480", "--watch")
        self.wait_for("status", "^finished · waiting for a save$")
        red = self.color()
        self.assertFalse(self.element("flip").is_enabled())
        self.write("scene.pov", SCENE.replace("Red = 1", "Red = 0") + f'#warning "{MARKUP}"')
        self.wait_for("warnings", "scene.pov:9:1: warning: " + re.escape(MARKUP))
        self.wait_for("status", "^finished")
        green = self.color()
        self.assertLess(green[0], red[0] - 50)
        self.element("flip").click()
        self.assertEqual((self.color(), self.text("badge")), (red, "The last picture"))
        self.press("f")
        self.assertEqual(self.color(), green)

        self.write("scene.pov", SCENE + f'#warning "mind"\nsphere {{ 0, 1 pigmen }} // {MARKUP}')
        self.wait_for("errors", r"^scene.pov:10:15: .*\n.*sphere \{ 0, 1 pigmen \} // " + re.escape(MARKUP))
        self.wait_for("status", "^failed")
        self.assertEqual((self.color(), self.browser.find_elements("tag name", "img")), (green, []))
        self.screenshot("error")
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": 380, "height": 760, "deviceScaleFactor": 2, "mobile": True})
        self.color()
        self.assertEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 380)
        self.screenshot("error-narrow")
        self.write("scene.pov", SCENE)
        wait_until(lambda: self.text("errors") == "" and self.color()[0] > green[0] + 50)
        self.render.send_signal(signal.SIGINT)
        self.wait_for("status", "^(finished|stopped)$")

    def test_a_dragged_rectangle_is_rendered_first(self) -> None:
        self.view("scene.pov", "1600x1200", "--antialias=0.0", "--antialias_depth=9", "--watch", *self.frozen_workers())
        wait_until(lambda: any(self.color()))
        self.drag(100, 200, 60, 50)
        wait_until(lambda: self.element("first").get_attribute("aria-pressed") == "true")
        self.signal_workers(signal.SIGCONT)
        wait_until(lambda: len(self.read_pixel(130, 225)) == 5)
        self.signal_workers(signal.SIGSTOP)
        self.assertEqual(len(self.read_pixel(130, 100)), 2)
        self.screenshot("first")
        self.element("first").click()
        wait_until(lambda: self.element("first").get_attribute("aria-pressed") == "false")

    def test_the_strip_has_every_frame_after_the_end(self) -> None:
        self.view("scene.pov", "480x360", "--frames=12", "--clocks=-2..2", "-o", "f%d.png", *self.frozen_workers())
        wait_until(lambda: any(self.color()))
        self.signal_workers(signal.SIGCONT)
        self.finish(self.render)
        self.wait_for("status", "^finished · 12 of 12 frames$")
        buttons = self.element("strip").find_elements("tag name", "button")
        self.assertEqual([button.get_attribute("textContent") for button in buttons], [str(i) for i in range(1, 13)])
        for number in (12, 6):
            buttons[number - 1].click()
            self.wait_for("badge", f"^scene.pov, frame {number}$")
            x, y, *values = self.read_pixel()
            self.assertEqual(values, list(self.pixels(f"f{number}.png")[y // 2 * 2, x // 2 * 2]))
        self.screenshot("strip")
        self.browser.set_window_size(500, 900)
        self.screenshot("strip-narrow")
        buttons[5].click()
        self.wait_for("badge", "^$")


if __name__ == "__main__":
    unittest.main()
