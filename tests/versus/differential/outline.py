"""Scene text as a tree of items that can be left out, moved or repeated, found without knowing the statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*")', re.S)
TOKEN = re.compile(r'(\s*)("(?:\\.|[^"\\])*"|#\s*\w+|[A-Za-z_]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\S)', re.S)
OPENERS = {"{", "[", "#if", "#ifdef", "#ifndef", "#while", "#for", "#macro", "#switch"}
CLOSERS = {"}", "]", "#end"}
# A word after one of the first, or that is one of the second, goes on with the item before it.
WANTS_MORE = set("( < , . = + - * / ? : ! & | #declare #local #macro #undef color colour rgb rgbf rgbt rgbft".split())
OPERANDS = set("x y z t u v pi clock on off true false yes no".split())


@dataclass(eq=False)
class Item:
    """A word with its arguments, and the block that follows them. Each token keeps one space that stood before it."""

    head: list[str] = field(default_factory=list)
    children: list["Item"] = field(default_factory=list)
    close: str = ""

    @property
    def word(self) -> str:
        """What kind of block this is, as `pigment`."""
        return self.head[-2].strip() if len(self.head) > 1 and self.head[-1].strip() == "{" else ""

    def walk(self) -> Iterator["Item"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def __str__(self) -> str:
        return "".join(self.head) + " ".join(["", *map(str, self.children)]) + self.close


def parse(text: str) -> Item:
    """The root has no head: its children are the statements."""
    root = Item()
    open_blocks = [root]
    previous = "{"
    for space, token in TOKEN.findall(COMMENT_OR_STRING.sub(lambda found: found[1] or " ", text)):
        token = re.sub(r"^#\s+", "#", token)
        siblings = open_blocks[-1].children
        if token in CLOSERS and len(open_blocks) > 1:
            open_blocks.pop().close = f" {token}"
        else:
            is_subscript = token == "[" and (previous == "]" or previous.isidentifier())
            begins = token[0] == "#" or (token == "[" and not is_subscript) or (
                token.isidentifier() and token not in OPERANDS and previous not in WANTS_MORE)
            if begins or not siblings or siblings[-1].close:
                siblings.append(Item([token]))
            else:
                siblings[-1].head.append(f" {token}" if space else token)
            if token in OPENERS:
                open_blocks.append(siblings[-1])
        previous = token
    return root


def write(root: Item) -> str:
    return "".join(f"{statement}\n" for statement in root.children)
