"""The live view, in Chromium. Set TILERAY_SCREENSHOTS to a folder to keep what it saw."""

import importlib.util
import os
import shutil
import signal
import subprocess
import unittest
from typing import Any

from harness import SCENE, TILERAY, WORKER, ProgramTest, first_line, wait_until

NAME = "<img src=x onerror=document.title=1>&amp;.pov"
PIXEL = "return [...document.getElementById('picture').getContext('2d').getImageData(...arguments, 1, 1).data]"


@unittest.skipUnless(shutil.which("chromedriver") and importlib.util.find_spec("selenium"),
                     "needs chromium, chromium-driver and python3-selenium")
class BrowserTest(ProgramTest):
    def open_browser(self) -> Any:
        from selenium import webdriver

        options = webdriver.ChromeOptions()
        for flag in ("headless", "no-sandbox", "window-size=1280,800", "no-proxy-server", "disable-background-networking",
                     "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
            options.add_argument(f"--{flag}")
        browser = webdriver.Chrome(options=options, service=webdriver.chrome.service.Service("chromedriver"))
        self.addCleanup(browser.quit)
        return browser

    def test_page_follows_a_render_from_coarse_to_finished(self) -> None:
        browser = self.open_browser()

        def text(name: str) -> str:
            return str(browser.find_element("id", name).text)

        def pixel(x: int, y: int) -> list[int]:
            return list(browser.execute_script(PIXEL, x, y))

        def screenshot(name: str) -> None:
            if folder := os.environ.get("TILERAY_SCREENSHOTS"):
                browser.save_screenshot(f"{folder}/{name}.png")

        # Frozen workers hold the render where the test wants to look at it.
        workers = [self.start(WORKER, "--listen=127.0.0.1:0", "--threads=1") for _ in range(2)]
        addresses = [first_line(worker).split()[-1] for worker in workers]

        def send(how: signal.Signals) -> None:
            for worker in workers:
                worker.send_signal(how)

        send(signal.SIGSTOP)
        self.write(NAME, SCENE)
        render = self.start(TILERAY, NAME, "1200", "900", "--antialias=0.0", "--antialias_depth=6", "--tile=64", "--view",
                            "--wait=forever", f"--workers={','.join(addresses)}", stderr=subprocess.DEVNULL)
        browser.get(first_line(render).split()[-1])
        wait_until(lambda: any(pixel(600, 899)[:3]))
        self.assertRegex(text("status"), r"^0%")
        self.assertEqual(text("title"), NAME)
        self.assertEqual(browser.find_elements("tag name", "img"), [])
        screenshot("coarse")

        send(signal.SIGCONT)
        wait_until(lambda: int(text("status").split("%")[0]) >= 45)
        send(signal.SIGSTOP)
        self.assertRegex(text("status"), r"left|writing|ended")
        sky = pixel(5, 5)
        browser.find_element("id", "tint").click()
        self.assertNotEqual(pixel(5, 5), sky)
        screenshot("tinted")
        browser.find_element("id", "tint").click()

        send(signal.SIGCONT)
        self.finish(render)
        wait_until(lambda: "ended" in text("status") or "stopped" in text("status"))
        screenshot("finished")
        self.assertEqual(text("status"), "100% · ended")
        for address in addresses:
            self.assertIn(address, text("workers"))
        self.assertEqual(bytes(pixel(1199, 899)[:3]), self.read(NAME.replace(".pov", ".ppm"))[-3:])
        self.assertEqual([entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"], [])


if __name__ == "__main__":
    unittest.main()
