"""Stands in for the live view's page."""

import json
from collections.abc import Callable
from typing import Any
from urllib.request import ProxyHandler, build_opener

import numpy as np
from harness import wait_until


class Viewer:
    def __init__(self, line: str) -> None:
        """`line` ends in the view's address."""
        self.address = line.split()[-1]
        self.state: Any = {"version": 0}
        self.picture: Any = {"id": 0}
        self.previews: list[Any] = []
        self.tiles: list[list[int]] = []
        self.pixels: Any = None
        self.preview_number = 0

    def ask(self, *path: object) -> tuple[Any, bytes]:
        with build_opener(ProxyHandler({})).open(self.address + "/".join(map(str, path))) as response:
            answer = response.read()
        end = 4 + int.from_bytes(answer[:4], "little")
        return json.loads(answer[4:end]), answer[end:]

    def image(self, *path: object) -> Any:
        size, rgba = self.ask(*path)
        return np.frombuffer(rgba, np.uint8).reshape(size["height"], size["width"], 4)

    def update(self) -> None:
        self.state, rgba = self.ask("changes", self.state["version"], self.picture["id"], self.preview_number, len(self.tiles))
        if "picture" not in self.state:
            return
        before, self.picture = self.picture, self.state["picture"]
        if before["id"] != self.picture["id"]:
            self.previews, self.tiles, self.preview_number = [], [], 0
            self.pixels = np.zeros([-(-self.picture[side] // self.picture["stride"]) for side in ("height", "width")] + [4], int)
        at = 0

        def next_image(width: int, height: int) -> Any:
            nonlocal at
            at += 4 * width * height
            return np.frombuffer(rgba[at - 4 * width * height:at], np.uint8).reshape(height, width, 4)

        if preview := self.picture.get("preview"):
            self.preview_number = preview["number"]
            self.previews.append(next_image(preview["width"], preview["height"]))
        for left, top, width, height, _ in self.picture["tiles"]:
            self.pixels[top:top + height, left:left + width] = next_image(width, height)
        self.tiles += self.picture["tiles"]

    def follow_until(self, condition: Callable[[], object]) -> None:
        def holds() -> object:
            self.update()
            return condition()

        wait_until(holds)

    def follow_to(self, outcome: str, after_render: int = 0) -> None:
        self.follow_until(lambda: self.state["outcome"] == outcome and self.state["render"] > after_render
                          and not self.picture.get("has_more"))
