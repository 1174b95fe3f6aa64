"""What a person asked for, and the words that they ask with."""

import re
import unicodedata
from typing import Literal

from pydantic import BaseModel

from roundtable.problems import Problem

Depth = Literal["quick", "standard", "deep"]
DEPTHS: tuple[Depth, ...] = ("quick", "standard", "deep")
MIN_EXPERTS, MAX_EXPERTS = 3, 7
MAX_TOPIC = 4000

# Phones and Japanese keyboards turn two hyphens into other dashes, and digits into wide ones.
_DASHES = r"(?:[-－−‐ー]{2}|[—–―]-?)"
_EXPERTS = r"experts(?:[=＝\s]+[-+]?\d\S*|[=＝]\S*)?"
_LEADING = re.compile(rf"\s*{_DASHES}({_EXPERTS}(?![a-z-])|[a-zａ-ｚ][a-zａ-ｚ-]*)[,:、]?", re.IGNORECASE)
_TRAILING = re.compile(rf"(?<![a-z0-9-]){_DASHES}(quick|standard|deep|discuss|{_EXPERTS})\Z", re.IGNORECASE)


class Request(BaseModel):
    topic: str
    depth: Depth | None = None
    experts: int | None = None
    discuss: bool = False

    @property
    def has_flags(self) -> bool:
        return bool(self.depth or self.experts or self.discuss)


def parse_request(text: str, default_topic: str = "") -> Request:
    """Flags count at either end of the text. In the middle they are part of the topic."""
    flags = []
    while found := _LEADING.match(text):
        flags.append(found[1])
        text = text[found.end() :]
    while found := _TRAILING.search(text := text.strip()):
        flags.append(found[1])
        text = text[: found.start()]
    modes, experts = [], None
    for flag in flags:
        name, _, value = re.sub(r"[=\s]+", " ", unicodedata.normalize("NFKC", flag).lower()).partition(" ")
        if name == "experts":
            if not re.fullmatch(r"[0-9]{1,9}", value):
                raise Problem("experts_range")
            experts = int(value)
        elif name in (*DEPTHS, "discuss"):
            modes.append(name)
        else:
            raise Problem("unknown_flag", flag=f"--{name}")
    return make_request(text or default_topic, modes, experts)


def make_request(topic: str, modes: list[str], experts: int | None) -> Request:
    topic = topic.strip()
    if not topic:
        raise Problem("topic_empty")
    if len(topic) > MAX_TOPIC:
        raise Problem("topic_long", length=len(topic), limit=MAX_TOPIC)
    if len(set(modes)) > 1:
        raise Problem("flags_conflict", flags=" ".join(f"--{mode}" for mode in modes))
    if experts is not None and not MIN_EXPERTS <= experts <= MAX_EXPERTS:
        raise Problem("experts_range")
    if experts and "discuss" in modes:
        raise Problem("flags_conflict", flags="--discuss --experts")
    depth = next((depth for depth in DEPTHS if depth in modes), None)
    return Request(topic=topic, depth=depth, experts=experts, discuss="discuss" in modes)
