"""What an earlier run into the same folder had, and this one leaves out."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..decisions.agenda import Agenda
from ..decisions.ids import as_listed
from ..decisions.recorded import Entry
from ..decisions.sides import DECISIONS
from ..readers.decisions import read_decisions
from ..support import as_word, count_of, from_cell, listing
from .folder import TAGS, free_name

_UNREADABLE = (OSError, ValueError, KeyError, TypeError)  # there is none, or someone has edited it


def dropped(
    agenda: Agenda, log: Sequence[Entry], folder: Path
) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """Warnings, from the files that are about to be replaced, and files of what would be lost."""
    try:
        before = json.loads((folder / "decision.json").read_bytes())
        cautions = _compared(before, agenda.summary)
        counts = before["already_accepted"], before["already_rejected"], before.get("withdrawn")
    except _UNREADABLE:
        return [], {}
    tables, lost = {}, _lost(agenda, log, folder) if any(counts) else {}
    if lost:
        name = free_name(folder, "dropped-decisions.csv")
        cautions.insert(
            0,
            f"The last run had decisions on {count_of(len(lost), 'paper')} that this one forgets: "
            f"{listing(lost, 8)}. To keep them, {_remedy(agenda, folder / name)}.",
        )
        tables[name] = pd.DataFrame(lost.items(), columns=["paper", "decision"])
    if before["lottery"] and (log or any(counts) or any(agenda.cut.decided)):
        winners = _winners(agenda, folder)
        unlisted = ~agenda.selected
        if not cautions:  # the agenda itself names those whom an acceptance has displaced
            unlisted &= ~agenda.outcome.displaced
        if losers := sorted(winners.intersection(agenda.cut.papers.index[unlisted])):
            name = free_name(folder, "earlier-winners.csv")
            cautions.append(
                f"These had an award, and now have none: {listing(losers, len(losers))}. If the "
                f"earlier list was announced, {_remedy(agenda, folder / name)}."
                + " That file has the forgotten decisions too, so give no other."
                * bool(lost)
            )
            rows = dict.fromkeys(winners, "accept") | lost
            tables[name] = pd.DataFrame(rows.items(), columns=["paper", "decision"])
    return cautions, tables


def _remedy(agenda: Agenda, path: Path) -> str:
    if agenda.cut.options.decided is None:
        return f"repeat the command with --decided {as_word(str(path))}"
    return f"add the rows of {path} to the table that you gave to --decided"


def _winners(agenda: Agenda, folder: Path) -> pd.Index:
    """The papers on the last list that are still undecided."""
    try:
        table = pd.read_csv(folder / "papers.csv", dtype=str, keep_default_na=False)
        listed = table["paper"][table["selected"] == "True"].map(from_cell)
    except _UNREADABLE:
        listed = []
    return agenda.cut.papers.index[agenda.cut.decided == ""].intersection(listed)


def _lost(agenda: Agenda, log: Sequence[Entry], folder: Path) -> dict[str, str]:
    try:
        earlier = read_decisions(folder / "papers.csv")
    except _UNREADABLE:
        return {}
    decided = agenda.cut.decided
    earlier = {as_listed(decided.index, paper): said for paper, said in earlier.items()}
    reopened = {as_listed(decided.index, entry.paper) for entry in log}
    return {
        paper: DECISIONS[earlier[paper]]
        for paper in decided.index[decided == ""]
        if paper in earlier and paper not in reopened
    }


def of_removed(names: list[str]) -> list[str]:
    """What to say of the files that were not asked for again."""
    lines = []
    if pages := sum(name.startswith("report-") for name in names):
        lines.append(
            f"Removed {count_of(pages, 'personal page')} of the last run, and its table of "
            "conflicts. To keep them, repeat --conflicts and --for."
        )
    if TAGS in names:
        lines.append(f"Removed {TAGS}. To keep it up to date, repeat --hotcrp-tags.")
    return lines


def _compared(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    cautions, flags = [], dict(before.get("flags", {}))
    flags.pop("--decided", None)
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
                "budget or --details changed. To keep a draw, enter later changes with "
                "`reviewcal record`."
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
