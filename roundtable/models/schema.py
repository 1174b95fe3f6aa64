"""Reply schemas. Hosted models do not enforce bounds, so a reply past one is trimmed, not paid for again.

A field with a default is a refinement: hosted models must give it, and a trial model is not asked for it.
What each field means is said in the step's prompt, because some servers never show a model its schema.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, Field, ValidationInfo, field_validator

Json = dict[str, Any]
# Marks what a trial model may write in a string. Without one, it writes a sentence.
SHAPE = "x-shape"
# How many items of a list a trial model writes.
TRIAL_ITEMS = "x-trial-items"
# Copied from somewhere, so never tidied.
VERBATIM_FIELDS = {"quote", "find", "replace", "option", "options", "criterion", "choice", "file"}

# One sentence: a full stop ends it, unless it is inside a figure.
_WORD = r'([^"\\\n.?! ]{1,24}|[$v]?[0-9]{1,6}\.[0-9]{1,3}[%,]?)'
# Given the chance, a small model writes about claim ids ("C1 is correct if C2") and not about the subject.
# Allowed any word that starts with a capital C, it makes one up instead.
_PROSE_WORD = r'([^C"\\\n.?! ][^"\\\n.?! ]{0,23}|[$v]?[0-9]{1,6}\.[0-9]{1,3}[%,]?)'
_SENTENCE = rf"[ABD-Z][A-Za-z']{{0,20}},?( {_PROSE_WORD}){{2,36}}[.?!]"
_COPY = rf"({_WORD}( {_WORD}){{0,32}}\.?)?"
_PATTERNS = {
    "sentence": _SENTENCE,
    "optional": f"({_SENTENCE})?",
    "name": r"[A-Za-z][A-Za-z &/-]{2,44}",
    "copy": _COPY,
    "cite": _COPY,
}


class Reply(BaseModel):
    @field_validator("*", mode="before")
    @classmethod
    def _settle_case(cls, value: object, info: ValidationInfo) -> object:
        """The case of an enum's value can drift."""
        annotation = cls.model_fields[info.field_name or ""].annotation
        if get_origin(annotation) is Literal and isinstance(value, str):
            return next((known for known in get_args(annotation) if known == value.strip().lower()), value)
        return value


def items(trial: tuple[int, int], **field: Any) -> Any:
    return Field(json_schema_extra={TRIAL_ITEMS: list(trial)}, **field)


def _shaped(shape: str) -> Any:
    return Field(json_schema_extra={SHAPE: shape})


def _plain_id(text: str) -> str:
    return text.strip(" []()#.,").upper()


Name = Annotated[str, _shaped("name")]
Copied = Annotated[str, _shaped("copy")]
# Copied from the material.
Cited = Annotated[str, _shaped("cite")]
Optional = Annotated[str, _shaped("optional")]
Score = Annotated[int, AfterValidator(lambda score: min(5, max(1, score))), _shaped("score")]
ClaimId = Annotated[str, AfterValidator(_plain_id), _shaped("C[1-9][0-9]?")]
ActionId = Annotated[str, AfterValidator(_plain_id), _shaped("A[1-9][0-9]?")]
DisputeId = Annotated[str, AfterValidator(_plain_id), _shaped("D[1-9]")]
ResponseId = Annotated[str, AfterValidator(_plain_id), _shaped("R[1-9][0-9]?")]
ItemId = Annotated[str, AfterValidator(_plain_id), _shaped("P[1-9]")]
SeatId = Annotated[str, AfterValidator(_plain_id), _shaped("(E[1-7]|DA)?")]


def _rewritten(reply: type[BaseModel], change: Callable[[Json], Json]) -> Json:
    schema = reply.model_json_schema()

    def visit(node: Json) -> Json:
        if "$ref" in node:
            return visit(schema["$defs"][node["$ref"].rsplit("/", 1)[1]])
        node = {key: value for key, value in node.items() if key not in ("title", "description", "default", "$defs")}
        if "properties" in node:
            node["properties"] = {name: visit(part) for name, part in node["properties"].items()}
            node["additionalProperties"] = False
        if "items" in node:
            node["items"] = visit(node["items"])
        return change(node)

    return visit(schema)


@cache
def full_schema(reply: type[BaseModel]) -> Json:
    def require_all(node: Json) -> Json:
        if "properties" in node:
            node["required"] = list(node["properties"])
        return {key: value for key, value in node.items() if key not in (SHAPE, TRIAL_ITEMS)}

    return _rewritten(reply, require_all)


def trial_schema(reply: type[BaseModel], sentences: list[str]) -> Json:
    """Bounds that llama.cpp enforces while it writes, which keep a small model short and on the subject.

    It seldom manages to copy, so it cites by choosing one of the material's `sentences`.
    """

    def bound(node: Json) -> Json:
        shape = node.pop(SHAPE, "sentence")
        if "properties" in node:
            node["properties"] = {name: node["properties"][name] for name in node["required"]}
        elif "items" in node:
            node["minItems"], node["maxItems"] = node.pop(TRIAL_ITEMS, (1, 2))
        elif shape == "cite" and sentences:
            node["enum"] = sentences
        elif shape == "score":
            node |= {"minimum": 1, "maximum": 5}
        elif node["type"] == "string" and "enum" not in node:
            node["pattern"] = f"^{_PATTERNS.get(shape, shape)}$"
        return node

    return _rewritten(reply, bound)
