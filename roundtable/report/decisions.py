"""The sections that only a comparison of options or a revision has."""

from roundtable.locales import Words
from roundtable.panel.record import ADVOCATE, Claim, Panel
from roundtable.report.claims import claim_line
from roundtable.report.document import Block, Cell, Line, section, table


def options_section(panel: Panel, words: Words) -> list[Block]:
    if not panel.options:
        return []
    rows = [
        [Cell(criterion), *(_spread(panel, option, criterion) for option in panel.options)]
        for criterion in panel.criteria
    ]
    attacks = []
    for option in panel.options:
        found = [claim for claim in panel.claims if (claim.seat, claim.option) == (ADVOCATE, option)]
        attacks += [_with_status(panel, claim, words) for claim in found] or [Line(words("no_attack"), option)]
    grid = [table([words("criterion"), *panel.options], rows), Block("aside", words("grid_key"))]
    return section(words("options"), [*grid, Block("list", lines=attacks)], words)


def _spread(panel: Panel, option: str, criterion: str) -> Cell:
    marks = [mark for analysis in panel.analyses for mark in analysis.marks]
    scores = sorted(mark.score for mark in marks if (mark.option, mark.criterion) == (option, criterion))
    if not scores:
        return Cell("–")
    extent = str(scores[0]) if scores[0] == scores[-1] else f"{scores[0]}–{scores[-1]}"
    return Cell(f"{extent} ({', '.join(map(str, scores))})", "spread", scores)


def revision_sections(panel: Panel, words: Words) -> list[Block]:
    if not panel.revision:
        return []
    earlier = [
        _with_status(panel, claim, words)
        for status in ("worse", "open", "fixed")
        for claim in panel.claims
        if claim.recheck and claim.recheck.status == status
    ]
    new = [claim_line(panel, claim, words) for claim in panel.claims if not claim.recheck and not claim.favourable]
    return [
        *section(words("earlier_concerns"), [Block("list", lines=earlier)], words),
        *section(words("new_concerns"), [Block("list", lines=new)], words),
    ]


def _with_status(panel: Panel, claim: Claim, words: Words) -> Line:
    line = claim_line(panel, claim, words)
    if not claim.recheck:
        return line
    line.label = f"{words(f'status_{claim.recheck.status}')} · {line.label}"
    if claim.recheck.removed:
        line.quoting(claim.recheck.removed, words).note = words("passage_removed")
    elif claim.recheck.unproven_fix or claim.recheck.unanswered:
        line.note = words("fix_unproven" if claim.recheck.unproven_fix else "not_rechecked")
    return line
