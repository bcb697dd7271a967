"""What an earlier run into the same folder had, and this one leaves out."""

import json
from pathlib import Path
from typing import Any

from ..decisions.agenda import Agenda
from ..support import as_word


def dropped(agenda: Agenda, earlier: Path) -> list[str]:
    """Warnings, from the decision.json that is about to be replaced."""
    try:
        return _compared(json.loads(earlier.read_text(encoding="utf-8")), agenda.summary)
    except (OSError, ValueError, KeyError, TypeError):  # there is none, or someone has edited it
        return []


def _compared(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    cautions, flags = [], dict(before.get("flags", {}))
    accepted, rejected = before["already_accepted"], before["already_rejected"]
    if (accepted or rejected) and "--decided" not in now["flags"]:
        cautions.append(
            f"The last run had {accepted:,} papers recorded as accepted and {rejected:,} as "
            "rejected. This one forgets them. To keep them, repeat --decided "
            f"{as_word(flags.pop('--decided', 'FILE'))}."
        )
    if old := before["lottery"]:
        flags.pop("--lottery-seed", None)
        flags.pop("--lottery", None)
        repeat = f"--lottery --lottery-seed {old['seed']}"
        if not (new := now["lottery"]):
            cautions.append(
                f"The last run had a lottery, and this one has none. To keep it, repeat {repeat}."
            )
        elif new["seed"] != old["seed"]:
            cautions.append(
                "The lottery was drawn again, with another seed. To keep the last draw, repeat "
                f"{repeat}."
            )
        elif _draws(old) != _draws(new, like=old):
            cautions.append(
                "The lottery was drawn again, since other papers entered: the fit, the places, the "
                "budget or --details changed. To keep a draw, record later changes with --decided."
            )
    if left_out := [
        f"{flag} {as_word(v)}" for flag, v in flags.items() if flag not in now["flags"]
    ]:
        cautions.append(
            f"The last run also had {' '.join(left_out)}. Repeat that if it still applies."
        )
    return cautions


def _draws(lottery: dict[str, Any], like: dict[str, Any] | None = None) -> list[object]:
    """Earlier releases recorded only the line, and not who entered."""
    name = (
        "drawn" if all("drawn" in draw for draw in (like or lottery)["draws"]) else "funding_line"
    )
    return [draw[name] for draw in lottery["draws"]]
