"""What the program writes to its terminal, passed on to Python's streams."""

from __future__ import annotations

import re
import sys

# The program erases its progress bar before it writes anything else.
_ERASE_LINE = "\r\x1b[K"
PLACE_OF_ERROR = re.compile(r"(?P<file>\S.*?):(?P<line>\d+):(?P<column>\d+): (?!warning)")


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Console:
    """Shows warnings as they come, but holds an error back for the exception."""

    def __init__(self, show_progress: bool, names: dict[str, str]) -> None:
        """`names` replaces the names of temporary files."""
        self.lines: list[str] = []
        self._show_progress = show_progress
        # A notebook shows standard error in red.
        self._bar_stream = sys.stdout if in_notebook() else sys.stderr
        self._names = names
        self._unfinished = ""
        self._bar = ""
        self._held: list[str] = []

    def take(self, text: str) -> None:
        *lines, rest = (self._unfinished + text).split("\n")
        for line in lines:
            self._take_line(line.rpartition(_ERASE_LINE)[2])
        _, erase, tail = rest.rpartition(_ERASE_LINE)
        self._unfinished = erase + tail
        if erase:
            self._draw(tail)

    def close(self, succeeded: bool) -> None:
        self._draw("")
        if self._unfinished and not self._unfinished.startswith(_ERASE_LINE):
            self._take_line(self._unfinished)
        if succeeded:
            sys.stderr.writelines(line + "\n" for line in self._held)

    def _take_line(self, line: str) -> None:
        for path, name in self._names.items():
            line = line.replace(path, name)
        self.lines.append(line)
        if self._held or PLACE_OF_ERROR.match(line):
            self._held.append(line)
        else:
            self._draw("")
            print(line, file=sys.stderr, flush=True)

    def _draw(self, bar: str) -> None:
        if self._show_progress and bar != self._bar:
            # Notebooks obey a carriage return, but no code to erase.
            print("\r" + bar.ljust(len(self._bar)), end="" if bar else "\r", file=self._bar_stream, flush=True)
            self._bar = bar
