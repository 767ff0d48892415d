"""The environment's commands, each of which becomes the program of its name.

They are outside the package, since importing that takes longer than a thumbnail does.
"""

import os
import sys

PROGRAMS = os.path.join(os.path.dirname(__file__), "tileray", "native", "bin")


def _become(program: str, name: str) -> None:
    os.execv(os.path.join(PROGRAMS, program), [name, *sys.argv[1:]])


def tileray() -> None:
    _become("tileray", "tileray")


def povray() -> None:
    _become("tileray", "povray")


def worker() -> None:
    _become("tileray-worker", "tileray-worker")
