"""Cuts a scene down to the few items that still show its fault."""

import re
from collections.abc import Callable
from dataclasses import replace

import outline
from outline import Item
from renderers import Scene
from verdicts import Judge, Outcome, Verdict, measure_for

MOST_TRIALS = 150
ASKS_FOR_3_8 = re.compile(r"#version 3\.(8|71)")


def shrink_text(text: str, is_faulty: Callable[[str], bool]) -> str:
    """From the outside in, drops runs of items of halving length, then puts a block's inner blocks in its place."""
    root = outline.parse(text)
    trials = 0

    def attempt(block: Item, children: list[Item]) -> bool:
        nonlocal trials
        before, block.children = block.children, children
        trials += 1
        if trials <= MOST_TRIALS and is_faulty(outline.write(root)):
            return True
        block.children = before
        return False

    def prune(block: Item) -> None:
        length = max(len(block.children) // 2, 1)
        while length:
            # From the end, so that a name's uses go before its declaration.
            for start in reversed(range(0, len(block.children), length)):
                attempt(block, block.children[:start] + block.children[start + length:])
            length //= 2
        for child in list(block.children):
            prune(child)
            at = block.children.index(child)
            if inner := [item for item in child.children if item.word]:
                attempt(block, block.children[:at] + inner[:1] + block.children[at + 1:])

    prune(root)
    return outline.write(root)


def kind(verdict: Verdict) -> tuple[Outcome, str]:
    """A refusal must stay the same refusal, wherever it moves to."""
    return verdict.outcome, re.sub(r"[\d.]+", "", verdict.detail) if verdict.outcome == Outcome.REFUSED else ""


def shrink(scene: Scene, verdict: Verdict, judge: Judge) -> Scene:
    def keeps_fault(text: str, test: Callable[[Scene], Verdict]) -> bool:
        if "location" in scene.text and "location" not in text:
            return False  # From the origin, the camera would see another fault or none.
        if ASKS_FOR_3_8.match(scene.text) and not ASKS_FOR_3_8.match(text):
            return False  # It would be drawn by the rules of 3.7.
        smaller = replace(scene, text=text)
        # Ours is the quick program, and shows most broken syntax.
        draws = judge.ours.render(smaller, measure_for(smaller).width).picture is not None
        return draws == (verdict.outcome == Outcome.DIFFERS) and kind(test(smaller)) == kind(verdict)

    text = shrink_text(scene.text, lambda text: keeps_fault(text, judge.compare))
    if not keeps_fault(text, judge.judge):
        text = shrink_text(scene.text, lambda text: keeps_fault(text, judge.judge))
    return replace(scene, text=text)
