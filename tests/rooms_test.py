"""A room includes only itself and the rooms before it in the manual's table."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANUAL = (ROOT / "docs/architecture.md").read_text()
ROOMS = re.findall(r"^\| `([a-z_/]+)` \|", MANUAL[MANUAL.index("## Rooms") : MANUAL.index("## The Scene")], re.MULTILINE)
PROGRAMS = {"coordinator", "worker"}


def room_of(path: str) -> str:
    """A file's room is its folder, or the nearest folder round it that is a room with no rooms inside."""
    folder = Path(path).parent.as_posix()
    if folder in ROOMS:
        return folder
    return next(r for r in ROOMS if folder.startswith(f"{r}/") and not any(o.startswith(f"{r}/") for o in ROOMS))


class RoomsTest(unittest.TestCase):
    def test_includes_follow_the_order(self) -> None:
        sources = [path for top in ("common", *PROGRAMS) for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cc")]
        self.assertTrue(sources)
        for source in sources:
            name = source.relative_to(ROOT).as_posix()
            for included in re.findall(r'^#include "((?:common|coordinator|proto|tests|worker)/.*)"', source.read_text(), re.M):
                with self.subTest(f"{name} includes {included}"):
                    self.assertLessEqual(ROOMS.index(room_of(included)), ROOMS.index(room_of(name)))
                    self.assertNotEqual({name.split("/")[0], included.split("/")[0]}, PROGRAMS)
                    self.assertEqual(included.startswith("common/tracer/") and not name.startswith("common/tracer/"), False)


if __name__ == "__main__":
    unittest.main()
