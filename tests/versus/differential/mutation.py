"""The slips and liberties of a careless author, applied to any scene."""

import copy
import re
from random import Random

import outline
from grammar import Grammar
from outline import Item


def places(root: Item, pattern: str) -> list[tuple[list[str], int]]:
    return [(item.head, i) for item in root.walk() for i, token in enumerate(item.head) if re.fullmatch(pattern, token.strip())]


def change_number(root: Item, random: Random, _: Grammar) -> None:
    if numbers := places(root, r"\.?\d.*"):
        head, i = random.choice(numbers)
        old = float(head[i])
        head[i] = f" {random.choice([0, 0, 0, -old, -old, -1, 1, old + 1, old + 0.5, old * 10, old / 1000]):g}"


def drop_commas(root: Item, random: Random, _: Grammar) -> None:
    commas = places(root, ",")
    for head, i in random.sample(commas, min(len(commas), random.randint(1, 4))):
        head[i] = " "


def add_comma(root: Item, random: Random, _: Grammar) -> None:
    if items := [item for block in root.walk() if block.close for item in block.children]:
        item = random.choice(items)
        if item.close:
            item.close += ","
        else:
            item.head.append(",")


def rearrange(root: Item, random: Random, _: Grammar) -> None:
    """Leaves out, repeats or moves one item."""
    if lists := [item.children for item in root.walk() if item.children]:
        items = random.choice(lists)
        item = items.pop(random.randrange(len(items)))
        for _copy in range(random.randint(0, 2)):
            items.insert(random.randint(0, len(items)), copy.deepcopy(item))


def add_item(root: Item, random: Random, grammar: Grammar) -> None:
    """Ends a block with what the rule `NAME_item` allows in it."""
    if blocks := [item for item in root.walk() if f"{item.word}_item" in grammar.rules]:
        block = random.choice(blocks)
        block.children += outline.parse(grammar.expand(f"{block.word}_item", random)).children


def change_version(root: Item, random: Random, grammar: Grammar) -> None:
    root.children.insert(random.randint(0, len(root.children)), Item([grammar.expand("version", random)]))


MUTATIONS = [change_number] * 8 + [rearrange] * 4 + [add_item] * 4 + [drop_commas] * 2 + [add_comma, change_version]


def mutate(text: str, count: int, random: Random, grammar: Grammar) -> str:
    root = outline.parse(text)
    for mutation in random.choices(MUTATIONS, k=count):
        mutation(root, random, grammar)
    return outline.write(root)


def nudge_cameras(text: str) -> str:
    """Too little to see, unless rounding decides the picture."""
    root = outline.parse(text)
    for item in root.walk():
        if item.word == "camera":
            item.children.append(Item(["translate <1.3e-6, 0.7e-6, 1.1e-6> rotate <1e-6, 2e-6, 3e-6>"]))
    return outline.write(root)
