"""The tester's own parts, which need neither renderer."""

import re
import sys
import unittest
from pathlib import Path
from random import Random

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent))
import grammar
import mutation
import outline
import shrinking

SCENE = "camera { location -5*z } #if (1) sphere { 0, 1 pigment { rgb <1, 0, 0> } finish { phong 1 ambient 0 } scale 2 } #end"
# Words that write files, stop the parse, change with the time, or need a file that Pillow cannot write.
NOT_GENERATED = set("""append error fclose fopen load_file read save_file write sint8 sint16be sint16le sint32be sint32le uint8
                       uint16be uint16le now datetime exr iff""".split())


class DifferentialTest(unittest.TestCase):
    def test_the_grammar_has_every_keyword(self) -> None:
        manual = (Path(__file__).resolve().parents[3] / "docs/compatibility.md").read_text()
        keywords = set(" ".join(re.findall(r"^\|.*\|.*\| `([^`]*)` \|$", manual, re.M)).split())
        generated = set(re.findall(r"(?<![$\w])\w+", " ".join(sum(grammar.load("3.8").rules.values(), []))))
        self.assertGreater(len(keywords), 400)
        self.assertEqual(keywords - generated, NOT_GENERATED)

    def test_every_rule_comes_to_an_end(self) -> None:
        for rules in grammar.load(), grammar.load("3.8"):
            for rule in rules.rules:
                self.assertNotRegex(rules.expand(rule, Random(1)), r"[$@]", rule)

    def test_every_scene_for_3_8_begins_by_asking_for_it(self) -> None:
        rules = grammar.load("3.8")
        for seed in range(50):
            self.assertRegex(rules.expand("stage", Random(seed)), r"^#version 3\.(8|71);")

    def test_an_outline_keeps_every_token(self) -> None:
        self.assertEqual(outline.write(outline.parse(f"/* a */ {SCENE} // b")).split(), SCENE.split())

    def test_a_seed_gives_one_mutation(self) -> None:
        first, again, other = (mutation.mutate(SCENE, 5, Random(seed), grammar.load()) for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_shrinking_leaves_what_the_fault_needs(self) -> None:
        shrunk = shrinking.shrink_text(SCENE, lambda text: "sphere" in text and "phong" in text)
        self.assertEqual(shrunk, "sphere { finish { phong 1 } }\n")


if __name__ == "__main__":
    unittest.main()
