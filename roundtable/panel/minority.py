"""The minority check (rule 29). The chair judges impact; this applies the table."""

from roundtable.panel.record import ADVOCATE, Claim, Panel, Ruling
from roundtable.panel.replies import Judgement

MIN_REASON_BYTES = 30


def minority_claims(panel: Panel) -> list[Claim]:
    """Every lone claim, every losing side, and any side that the advocate holds alone and that did not prevail."""
    placed = {each for group in panel.groups for each in group.claims}
    losing = set()
    for dispute in panel.disputes:
        placed.update(dispute.claims)
        for side, view in dispute.views.items():
            if side != dispute.prevailed and (dispute.prevailed or panel.seats_of(view.claims) == [ADVOCATE]):
                losing.update(view.claims)
    fixed = {claim.id for claim in panel.claims if claim.recheck and claim.recheck.status == "fixed"}
    return [claim for claim in panel.claims if claim.id in losing or claim.id not in placed | fixed]


def rule_on(panel: Panel, judgements: list[Judgement]) -> list[Ruling]:
    return [
        _ruling(panel, claim, [each for each in judgements if each.claim == claim.id])
        for claim in minority_claims(panel)
    ]


def _ruling(panel: Panel, claim: Claim, judgements: list[Judgement]) -> Ruling:
    has_grounds = claim.evidence.has_grounds
    ruling = Ruling(claim=claim.id, impact=None, outcome="kept" if has_grounds else "kept_unverified")
    if not judgements:
        return ruling
    judgement = next((each for each in judgements if each.impact == "high"), judgements[0])
    ruling.impact, ruling.response = judgement.impact, judgement.response
    rebuttals = [panel.claim(each) for each in panel.known([judgement.rebutted_by])]
    rebutted = any(each.evidence.has_grounds and each.seat != claim.seat for each in rebuttals)
    has_reason = len(judgement.response.encode()) >= MIN_REASON_BYTES
    if judgement.reject and judgement.impact == "low" and has_reason and (rebutted or not has_grounds):
        ruling.outcome, ruling.rebutted_by = "rejected", judgement.rebutted_by if rebutted else ""
    return ruling


def strongest_dissent(panel: Panel, rulings: list[Ruling], proposed: str, relied_on: list[str]) -> str:
    """The chair's choice if it really is a kept minority or unresolved view; otherwise the gravest of those."""
    kept = [ruling for ruling in rulings if ruling.outcome != "rejected"]
    unresolved = [each for dispute in panel.disputes if not dispute.prevailed for each in dispute.claims]
    candidates = [each for each in [ruling.claim for ruling in kept] + unresolved if each not in relied_on]
    if proposed in candidates:
        return proposed
    grave = {ruling.claim for ruling in kept if ruling.impact == "high"}
    contested = {each for dispute in panel.disputes for each in dispute.claims}

    def weight(claim: Claim) -> tuple[bool, bool, int, bool]:
        return claim.id not in grave, claim.id not in contested, claim.evidence.rank, claim.seat != ADVOCATE

    claims = [claim for claim in map(panel.claim, candidates) if not claim.favourable or claim.id in contested]
    return min(claims, key=weight).id if claims else ""
