"""Word files, a passage for each heading."""

import io
import re
import zipfile
from itertools import groupby
from typing import Any

import anydoc

from roundtable.material.office import add_pictures, struck
from roundtable.material.record import Location, Passage, Reading, Source
from roundtable.problems import Problem

_AROUND_RUBY_BASE = re.compile(rb"<w:ruby>.*?<w:rubyBase>|</w:rubyBase>\s*</w:ruby>", re.DOTALL)


def read_docx(name: str, content: bytes) -> Source:
    try:
        document = anydoc.to_document(_simplified(content), "docx")
    except anydoc.ResourceLimitError:
        raise Problem("unread_expands") from None
    sections: list[tuple[str, list[str]]] = [("", [])]
    for block in [*document.blocks, *(block for note in document.notes for block in note.blocks)]:
        text = _block_text(block)
        if block.kind == "heading":
            sections.append((text, []))
        sections[-1][1].append(text)
    passages = [
        Passage(location=Location(source=name, unit="section", title=title), text="\n".join(lines))
        for title, lines in sections
        if any(lines)
    ]
    source = Source(reading=Reading(name=name, unit="section", count=len(passages)), passages=passages)
    place = Location(source=name, unit="image")
    add_pictures(source, [(place, asset.data) for asset in document.assets if asset.media_type.startswith("image/")])
    return source


def _simplified(content: bytes) -> bytes:
    """anydoc drops the kanji under furigana, and a non-breaking hyphen, which turns "2-3 weeks" into "23 weeks"."""
    simpler = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(simpler, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            if name.endswith(".xml"):
                # Ruby sits inside a run and holds runs of its own, so the outer one is closed around it.
                part = _AROUND_RUBY_BASE.sub(lambda tag: b"<w:r>" if tag[0].startswith(b"</") else b"</w:r>", part)
                part = re.sub(rb"<w:noBreakHyphen ?/>", b"<w:t>-</w:t>", part)
            copy.writestr(name, part)
    return simpler.getvalue()


def _block_text(block: Any) -> str:
    if block.table:
        rows = ([_blocks_text(slot.cell.blocks) for slot in row if slot.cell] for row in block.table.grid)
        return "\n".join(" | ".join(row) for row in rows)
    if block.list:
        numbered = enumerate(block.list.items, block.list.start)
        bullets = block.list.marker == "bullet"
        return "\n".join(f"{'-' if bullets else f'{n}.'} {_blocks_text(item.blocks)}" for n, item in numbered)
    return str(block.text or _blocks_text(block.blocks or []) or _inline_text(block.content or []))


def _blocks_text(blocks: list[Any]) -> str:
    return " ".join(map(_block_text, blocks))


def _inline_text(inlines: list[Any]) -> str:
    pieces = []
    for is_struck, run in groupby(inlines, lambda inline: bool(inline.style and inline.style.strike)):
        text = "".join("\n" if i.kind == "line_break" else i.text or _inline_text(i.content or []) for i in run)
        pieces.append(struck(text) if is_struck else text)
    return "".join(pieces)
