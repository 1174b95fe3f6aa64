"""Word, PowerPoint and Excel files. anydoc gives no slide or row numbers, so it reads only Word's."""

import datetime
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from roundtable.material.record import MAX_CHARACTERS, MAX_PICTURES, Location, Passage, Reading, Source
from roundtable.problems import Problem, notice

# Parts that hold content which no reader below takes.
_UNREAD_PART = re.compile(r"(word|xl)/charts/chart\d|xl/media/|\w+/diagrams/data\d|\w+/embeddings/oleObject")
_COMMENTS = re.compile(r"\w+/(comments/)?(modern)?comments?[^/]*\.xml$", re.IGNORECASE)
SMALLEST_FIGURE = 100


def note_unread_parts(source: Source, parts: list[str]) -> None:
    if count := sum(bool(_UNREAD_PART.match(part)) for part in parts):
        source.reading.gaps.append(notice("gap_objects", count=count))
    if any(_COMMENTS.match(part) for part in parts):
        source.reading.remarks.append(notice("remark_comments"))


def read_docx(name: str, content: bytes) -> Source:
    import anydoc

    try:
        document = anydoc.to_document(content, "docx")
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
    _add_pictures(source, [(place, asset.data) for asset in document.assets if asset.media_type.startswith("image/")])
    return source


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
    return "".join(
        "\n" if inline.kind == "line_break" else inline.text or _inline_text(inline.content or []) for inline in inlines
    )


def read_pptx(name: str, content: bytes) -> Source:
    import pptx

    slides = pptx.Presentation(io.BytesIO(content)).slides
    source = Source(reading=Reading(name=name, unit="slide", count=len(slides)))
    images = []
    for number, slide in enumerate(slides, 1):
        location = Location(source=name, unit="slide", number=number)
        shapes = list(_ungrouped(slide.shapes))
        lines = [line for shape in shapes for line in _shape_text(shape)]
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame:
            lines.append(slide.notes_slide.notes_text_frame.text)
        if text := "\n".join(filter(None, lines)).replace("\v", "\n"):
            source.passages.append(Passage(location=location, text=text))
        embedded = [rel for rel in slide.part.rels.values() if rel.reltype.endswith("/image") and not rel.is_external]
        images += [(location, rel.target_part.blob) for rel in embedded]
    _add_pictures(source, images)
    return source


def _ungrouped(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in shapes:
        yield from _ungrouped(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _shape_text(shape: Any) -> Iterator[str]:
    if shape.has_text_frame:
        yield shape.text_frame.text
    if getattr(shape, "has_table", False):
        yield from (" | ".join(cell.text for cell in row.cells) for row in shape.table.rows)
    if getattr(shape, "has_chart", False):
        for plot in shape.chart.plots:
            yield " | ".join(["", *plot.categories])
            yield from (" | ".join(map(str, [series.name, *series.values])) for series in plot.series)


def read_xlsx(name: str, content: bytes) -> Source:
    import openpyxl

    # A file that no spreadsheet has opened holds formulas without results.
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=saved).worksheets
        for saved in (True, False)
    )
    source = Source(reading=Reading(name=name, unit="sheet", count=len(results)))
    characters = 0
    for sheet, unsolved in zip(results, formulas, strict=True):
        for each in (sheet, unsolved):
            each.reset_dimensions()  # Some programs write the wrong size.
        for number, (row, raw_row) in enumerate(zip(sheet.iter_rows(), unsolved.iter_rows(), strict=True), 1):
            cells = [_cell_text(raw if cell.value is None else cell) for cell, raw in zip(row, raw_row, strict=True)]
            if text := " | ".join(cells).rstrip(" |"):
                location = Location(source=name, unit="sheet", number=number, title=sheet.title)
                source.passages.append(Passage(location=location, text=text))
                if (characters := characters + len(text)) > MAX_CHARACTERS:
                    raise Problem("unread_too_long", limit=MAX_CHARACTERS)
    return source


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        if "%" in cell.number_format:
            return f"{value * 100:.12g}%"
        currency = re.search(r"[¥￥€£円]|\$(?!-)", cell.number_format.replace("[$", "["))
        return f"{currency[0]}{value:,.15g}" if currency else f"{value:.15g}"
    return "" if value is None else str(value)


def _add_pictures(source: Source, images: list[tuple[Location, bytes]]) -> None:
    from PIL import Image

    from roundtable.material.pictures import picture

    unread = 0
    for content, location in {content: location for location, content in images}.items():
        try:
            image = Image.open(io.BytesIO(content))
            if max(image.size) < SMALLEST_FIGURE:
                continue
            if len(source.pictures) < MAX_PICTURES:
                source.pictures.append(picture(image, location))
                continue
        except OSError:
            pass
        unread += 1
    if unread:
        source.reading.gaps.append(notice("gap_objects", count=unread))
