"""A stop gives every open question, shows the file, and may end with a command."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..reviews.preview import Preview
from ..support import DETAIL, STOP, InputError, Notice, Setting, Text, joined, text

_ANSWERS = {"confirm_reviewers", "scale", "status", "encoding"}  # that say "it is as I gave it"


def settled(notices: Iterable[Notice], confirmed: list[str]) -> list[Notice]:
    """A doubt that the user has answered is only a detail."""
    return [
        replace(each, kind=replace(each.kind, level=DETAIL, advice="", private=""))
        if each.kind.level is STOP and each.kind.word in confirmed
        else each
        for each in dict.fromkeys(notices)
    ]


def questions(notices: Iterable[Notice]) -> list[Text]:
    asked = []
    for notice in (each for each in notices if each.kind.level is STOP):
        way_out = text("If it is as you gave it, add {--confirm:{word}}.", word=notice.kind.word)
        has_one = any(setting.name in _ANSWERS for setting in notice.settings)
        asked.append(joined([notice.text(private=True), "" if has_one else way_out]))
    return asked


def stopped(asked: Iterable[Text], preview: Preview | None) -> Text:
    return joined([*dict.fromkeys(asked), *(preview.lines() if preview else ())], "\n")


class Mendable(InputError):
    """All that stops a file, with what we have added to read it."""

    def __init__(self, doubts: Text, added: dict[str, Any]) -> None:
        self.doubts, self.added = doubts, [Setting(*each) for each in added.items()]
        call = joined(self.added, ", ")
        super().__init__(text("{doubts}\n  read_reviews(..., {call})", doubts=doubts, call=call))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return InputError, (self.text,)
