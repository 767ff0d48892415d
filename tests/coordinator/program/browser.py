"""Chromium, which reaches nothing but this machine."""

import importlib.util
import shutil
from pathlib import Path
from typing import Any

IS_INSTALLED = bool(shutil.which("chromedriver") and importlib.util.find_spec("selenium"))


def open_browser(downloads: Path) -> Any:
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-gpu", "window-size=1400,900", "no-proxy-server",
                 "disable-background-networking", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options=options, service=webdriver.chrome.service.Service("chromedriver"))
