"""Makes scene text from the rules in grammar/*.txt.

A rule is `name:` followed by its alternatives, indented by two spaces; a deeper line continues the one above. Rules of one
name add up, but `name =` starts the rule afresh. The folder 3.8 holds what is added for that version. In an alternative:

    3* ...                  three times as likely as the others
    $rule                   one expansion; $rule? half the time, $rule* zero to two, $rule+ one to three
    @1..5  @0.5..2.0        a whole number, or one with two decimals

A rule that is already twice inside itself takes its first alternative, which must therefore lead to an end.
"""

import re
from collections import defaultdict
from pathlib import Path
from random import Random

FOLDER = Path(__file__).with_name("grammar")
REPEATS = {"": [1], "?": [0, 1], "*": [0, 0, 1, 1, 2], "+": [1, 1, 2, 2, 3]}
SLOT = re.compile(r"\$(?P<rule>\w+)(?P<repeat>[?*+](?!\S)|)|@(?P<low>-?\d+(?:\.\d+)?)\.\.(?P<high>-?\d+(?:\.\d+)?)")


class Grammar:
    def __init__(self, files: list[Path]) -> None:
        rules: dict[str, list[str]] = defaultdict(list)
        for file in files:
            for line in re.sub(r"\n {3,}", " ", file.read_text()).splitlines():
                if heading := re.fullmatch(r"(\w+)(:| =)", line):
                    alternatives = rules[heading[1]]
                    if heading[2] != ":":
                        alternatives.clear()
                elif alternative := re.fullmatch(r"  (?:(\d+)\* )?(.*)", line):
                    alternatives += [alternative[2]] * int(alternative[1] or 1)
        self.rules = dict(rules)

    def expand(self, rule: str, random: Random, ancestors: tuple[str, ...] = ()) -> str:
        def fill(slot: re.Match[str]) -> str:
            if slot["rule"]:
                count = random.choice(REPEATS[slot["repeat"]])
                return " ".join(self.expand(slot["rule"], random, (*ancestors, rule)) for _ in range(count))
            if "." in slot["low"] + slot["high"]:
                return f"{random.uniform(float(slot['low']), float(slot['high'])):.2f}"
            return str(random.randint(int(slot["low"]), int(slot["high"])))

        alternatives = self.rules[rule]
        return SLOT.sub(fill, alternatives[0] if ancestors.count(rule) >= 2 else random.choice(alternatives))


def load(version: str = "3.7") -> Grammar:
    return Grammar(sorted(FOLDER.glob("*.txt")) + sorted(FOLDER.glob(f"{version}/*.txt")))
