"""The report's account of each dispute, and of how the debate went."""

from roundtable.locales import Words
from roundtable.panel.record import Dispute, Panel, Participant, Turn
from roundtable.report.claims import claim_line, evidence_note, sentence
from roundtable.report.document import Block, Cell, Line, table
from roundtable.report.phrases import roles
from roundtable.report.proposal import depth_line
from roundtable.report.verdict import support
from roundtable.text import distinct


def dispute_blocks(panel: Panel, dispute: Dispute, words: Words) -> list[Block]:
    basis = dispute.views[dispute.prevailed].claims if dispute.prevailed else dispute.claims
    status = words(f"ended_{dispute.ended}") if dispute.ended else words("not_debated")
    note = support(panel, basis, words) if dispute.prevailed else ", ".join(basis)
    lines = [Line(words("space").join([status, dispute.conclusion]).strip(), words("conclusion"), note=note)]
    for side, view in dispute.views.items():
        label = words("view", side=side.upper(), who=roles(panel, panel.seats_of(view.claims), words))
        claims = [claim_line(panel, panel.claim(each), words) for each in view.claims]
        lines.append(Line(view.conclusion, label, note=view.grounds, under=claims))
    if dispute.prevailed:
        why = dispute.why or words("why_agreement")
        lines.append(Line(why, words("why_prevailed", side=dispute.prevailed.upper())))
    else:
        lines.append(Line(dispute.why or words("none"), words("why_neither")))
    blocks = [Block("subsection", f"{dispute.id} {dispute.issue}"), Block("list", lines=lines)]
    if dispute.turns:
        said = [_turn_line(panel, turn, words) for turn in dispute.turns if turn.outcome != "absent"]
        blocks += [_stances(panel, dispute, words), Block("list", lines=said)]
    return blocks


def _side(side: str | None, words: Words) -> str:
    return side.upper() if side else words("neither")


def _stances(panel: Panel, dispute: Dispute, words: Words) -> Block:
    rounds = sorted({turn.round for turn in dispute.turns})
    rows = [
        [
            Cell(panel.seat(each.seat).role),
            Cell(_side(each.side, words), "stance"),
            *(_stance(turn, words) for turn in dispute.turns if turn.seat == each.seat),
        ]
        for each in dispute.participants
    ]
    return table([words("seat"), words("blind"), *(words("round", number=number) for number in rounds)], rows)


def _stance(turn: Turn, words: Words) -> Cell:
    cell = Cell(words(f"turn_{turn.outcome}", side=_side(turn.stance, words)), "stance")
    if turn.outcome != "absent":
        cell.tone = "moved" if turn.outcome == "moved" else "conformed" if turn.outcome == "conformed" else "held"
    return cell


def _turn_line(panel: Panel, turn: Turn, words: Words) -> Line:
    label = f"{words('round', number=turn.round)} · {panel.seat(turn.seat).role}"
    said = distinct([turn.evidence.grounds, turn.new_grounds])
    text = words("space").join(sentence(each, words) for each in said) or words("none")
    notes = [evidence_note(turn.evidence, words)]
    notes += [words("conformity")] * (turn.outcome == "conformed") + [words("direct")] * turn.direct
    return Line(text, label, note=words("semicolon").join(notes)).quoting(turn.evidence.quote, words)


def process_lines(panel: Panel, words: Words) -> list[Line]:
    lines = [depth_line(panel, words)]
    if panel.rewritten_from:
        lines.append(Line(panel.rewritten_from, words("rewritten_from"), note=panel.question_note))
    if others := [each for each in panel.framings if each != panel.question]:
        lines.append(Line(label=words("other_framings"), under=[Line(each) for each in others]))
    lines += [Line(words("late_expert", role=seat.role, why=seat.reason)) for seat in panel.experts if seat.late]
    for dispute in panel.disputes:
        under = [_chosen(panel, each, words) for each in dispute.participants]
        if corrected := [seat for view in dispute.views.values() for seat in view.corrected_by]:
            under.append(Line(words("summary_corrected", who=roles(panel, corrected, words))))
        lines.append(Line(words(f"ended_{dispute.ended}"), dispute.id, under=under))
    if panel.advocate_asked_again:
        lines.append(Line(words("advocate_again")))
    return [*lines, Line(words("n_rounds", count=panel.rounds) if panel.rounds else words("no_debate"))]


def _chosen(panel: Panel, participant: Participant, words: Words) -> Line:
    return Line(participant.covers or words("addressed_it"), panel.seat(participant.seat).role)
