"""A refusal ends with a whole command only if nothing in it is a guess, and it reads cleanly."""

from typing import Any

from ..reviews.table import Reviews
from ..support import InputError, Setting, Text, joined, text
from ..support.notices import checks
from .options import Options
from .sources import read_all


def read_or_advise(sources: list[Any], keywords: dict[str, Any]) -> Reviews:
    doubts: list[Text] = []
    added: dict[str, Any] = {}
    while True:
        try:
            reviews = read_all(sources, Options.of(keywords | added))
            break
        except InputError as error:
            doubts.append(error.text)
            if not (mend := getattr(error, "mend", {})) or mend.keys() & added.keys():
                raise InputError(joined(dict.fromkeys(doubts), "\nAnd after that: ")) from None
            added |= mend
    if not doubts:
        return reviews
    if open_questions := checks(reviews.source.notices):
        lines = [*doubts, *(notice.text(private=True) for notice in open_questions)]
        raise InputError(joined(lines, "\n"))
    raise Mendable(joined([*doubts, f"This command reads {reviews.counts}:"], "\n"), added)


class Mendable(InputError):
    """All that stops a file, with what we have added to read it."""

    def __init__(self, doubts: Text, added: dict[str, Any]) -> None:
        self.doubts, self.added = doubts, [Setting(*each) for each in added.items()]
        call = joined(self.added, ", ")
        super().__init__(text("{doubts}\n  read_reviews(..., {call})", doubts=doubts, call=call))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return InputError, (self.text,)
