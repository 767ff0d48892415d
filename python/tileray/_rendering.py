"""Runs the program, which alone knows what its flags mean."""

from __future__ import annotations

import contextlib
import os
import pty
import shlex
import subprocess
import sys
import tempfile
import tty
from codecs import getincrementaldecoder
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from PIL import Image

from tileray._console import PLACE_OF_ERROR, Console, in_notebook

_PROGRAM = Path(__file__).parent / "native/bin/tileray"
_SECONDS_TO_STOP = 10

Scene = Union[str, "os.PathLike[str]"]
Word = Union[str, float, "os.PathLike[str]"]
FlagValue = Union[None, bool, Word, Sequence[Word], Mapping[str, float]]


class RenderError(Exception):
    """No picture was made. If the scene is at fault, `file`, `line` and `column` say where; else they are None."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        place = PLACE_OF_ERROR.match(message)
        self.file: str | None = place["file"] if place else None
        self.line: int | None = int(place["line"]) if place else None
        self.column: int | None = int(place["column"]) if place else None


def render(scene: Scene, width: int | None = None, height: int | None = None, *,
           progress: bool | None = None, **flags: FlagValue) -> Image.Image:
    """Renders one picture, from the path of a scene or an INI file, or from a scene's text.

    Keywords are the flags of `tileray --help`: `antialias=True`, `workers=["ssh://node1", "local"]`,
    `declare={"Radius": 2}`, `region=(0, 0, 64, 64)`. With `output`, the picture is also kept in that file, and an
    interrupted render carries on when it is called again.

    `progress` shows a bar; unless it is given, only in a terminal or a notebook.
    """
    size = [str(side) for side in (width, height) if side is not None]
    words = [f"--{name}={text}" for name, value in flags.items() for text in _values_of(name, value)]
    is_text = isinstance(scene, str) and any(mark in scene for mark in "{#\n") and not os.path.isfile(scene)
    return _render(scene, is_text, [*size, *words], progress)


def load_ipython_extension(ipython: Any) -> None:
    """For `%load_ext tileray`."""

    def pov(line: str, cell: str) -> Image.Image:
        """Renders the cell. The first line takes what tileray does: %%pov 400 300 --antialias"""
        return _render(cell, True, shlex.split(line), None)

    ipython.register_magic_function(pov, "cell")


def _values_of(name: str, value: FlagValue) -> Iterator[str]:
    if isinstance(value, bool):
        yield str(value).lower()
    elif isinstance(value, Mapping):
        yield from (f"{key}={number}" for key, number in value.items())
    elif isinstance(value, Sequence) and not isinstance(value, str):
        texts = [str(item) for item in value]
        # A folder's name may hold a comma.
        yield from texts if name == "library_path" else [",".join(texts)]
    elif value is not None:
        yield str(value)


def _render(scene: Scene, is_text: bool, arguments: list[str], progress: bool | None) -> Image.Image:
    with tempfile.TemporaryDirectory(prefix="tileray-") as scratch:
        names = {}
        if is_text:
            text, scene = str(scene), os.path.join(scratch, "scene.pov")
            Path(scene).write_text(text, encoding="utf-8")
            names[scene] = "<scene>"
        pictures = Path(scratch, "pictures")
        pictures.mkdir()
        kept = [Path(word.partition("=")[2]) for word in arguments if word.startswith("--output=")]
        own_output = [] if kept else [f"--output={pictures}/", "--format=png"]
        console = Console(in_notebook() or sys.stderr.isatty() if progress is None else progress, names)
        _run([os.path.abspath(scene), *own_output, *arguments], console)

        made = kept[-1:] or list(pictures.iterdir())
        if len(made) != 1 or not made[0].is_file():
            raise ValueError("render() returns one picture: for an animation, call it with each `clock`, or run tileray")
        with Image.open(made[0]) as image:
            image.load()
            return image


def _run(arguments: list[str], console: Console) -> None:
    # On a terminal, the program shows its progress.
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as terminal:
        with open(theirs, "wb") as its_end:
            tty.setraw(theirs)
            process = subprocess.Popen([_PROGRAM, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                       stderr=its_end)
        try:
            decoder = getincrementaldecoder("utf-8")(errors="replace")
            while data := _read(terminal.fileno()):
                console.take(decoder.decode(data))
            process.wait()
        finally:
            _stop(process)
            console.close(succeeded=process.returncode == 0)
    if process.returncode != 0:
        raise RenderError(_error_in(console.lines) or f"tileray ended with status {process.returncode}")


def _read(terminal: int) -> bytes:
    try:
        return os.read(terminal, 1 << 16)
    except OSError:  # How a terminal says that its other end is closed.
        return b""


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Gives it time to save its checkpoint."""
    try:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_STOP)
    finally:
        process.kill()
        process.wait()


def _error_in(lines: list[str]) -> str:
    """The last message, which may run over several lines."""
    starts = [number for number, line in enumerate(lines) if PLACE_OF_ERROR.match(line) or line.startswith("tileray: ")]
    return "\n".join(lines[starts[-1]:]) if starts else ""
