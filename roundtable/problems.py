"""What can go wrong, named by a catalogue key so that it can be told in the reader's language."""

from pydantic import BaseModel


class Notice(BaseModel):
    """Stored in records, so a key that was ever released stays in the catalogues."""

    key: str
    facts: dict[str, str | int] = {}


def notice(key: str, /, **facts: str | int) -> Notice:
    return Notice(key=key, facts=facts)


class Problem(Exception):
    """Something that a person should be told about, in place of a traceback."""

    def __init__(self, key: str, /, **facts: str | int) -> None:
        super().__init__(key)
        self.notice = Notice(key=key, facts=facts)


class Interrupted(Exception):
    """The meeting was cancelled, or this process is handing it over. Nothing failed."""
