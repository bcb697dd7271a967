"""The round of a folder that has no store: one from an earlier release, or one that has lost it."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import Any

import pandas as pd

from ..decisions.competition import Competition
from ..decisions.entries import from_log, log_in
from ..decisions.ids import as_listed
from ..decisions.ranking import Ranking
from ..decisions.round import Act, Entry, Round, as_time
from ..decisions.sealing import sealed
from ..decisions.settings import RULE, UNKNOWN, Settings, of_fit
from ..posterior import Posterior
from ..readers.tables import open_document
from ..reviews.decision import decision_named
from ..support import InputError, Setting, from_cell
from .folder import LOG, TAGS

RULE_FILE, BACKUP = ".reviewcal.rule.json", "meeting-log-backup.csv"  # of version 0.3
UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError)


def round_of(folder: Path, fit: Posterior, given: Settings) -> Round:
    """`given` may have the side tables whose contents the folder did not keep."""
    if (saved := _json(folder / RULE_FILE)).get("input_sha256") == fit.reviews.sha256:
        return _of_a_rule_file(folder, fit, saved)
    try:
        return _of_the_exports(folder, fit, given, _json(folder / "decision.json"))
    except InputError:
        raise
    except UNREADABLE:  # there are none, or someone has edited them
        return _begun(fit, {})


def remove_what_it_replaces(folder: Path) -> None:
    """Once the store has it all. A log that someone has changed is left to be kept."""
    if (folder / RULE_FILE).exists():
        log, backup = folder / LOG, folder / BACKUP
        if log.exists() and backup.exists() and log.read_bytes() == backup.read_bytes():
            log.unlink()
        backup.unlink(missing_ok=True)
        (folder / RULE_FILE).unlink()


def _json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except UNREADABLE:
        return {}


def _begun(fit: Posterior, values: Mapping[str, Any]) -> Round:
    given = Settings({name: None if value is False else value for name, value in values.items()})
    return Round().under(of_fit(fit).amended(given), fit.reviews.fingerprint)


def _of_a_rule_file(folder: Path, fit: Posterior, saved: dict[str, Any]) -> Round:
    options, sides, conflicts = saved["options"], saved["sides"], saved["conflicts"]
    values = {name: options.get(name) for name in RULE} | {"hotcrp_tags": saved["hotcrp_tags"]}
    if options["details"]:
        columns = sides["columns"]
        roles = {
            role: next(header for header in columns if columns[header] == cells)
            for role, cells in sides["details"].items()
        }
        papers = sorted({paper for cells in columns.values() for paper in cells})
        values["details"] = {
            "name": options["details"],
            "papers": papers,
            "columns": columns,
            "roles": roles,
        }
    if conflicts["papers"]:
        rows = [
            [paper, who, conflicts["names"][who]]
            for who, own in conflicts["papers"].items()
            for paper in own
        ]
        values["conflicts"] = {"name": "FILE", "rows": rows, "unread": []}
        values["for_"] = (
            "all" if set(conflicts["pages"]) == set(conflicts["papers"]) else conflicts["pages"]
        )
    round = _with_its_draw(_begun(fit, values), fit, options["lottery_seed"], folder / RULE_FILE)

    # The backup has whatever a spreadsheet lost from the log. Their last row counted, at any time.
    backup, log = (_log(folder / name) for name in (BACKUP, LOG))
    if [row[1:3] for row in log[: len(backup)]] != [row[1:3] for row in backup]:
        log = backup
    log, _ = from_log(log, fit.reviews)
    began = min(
        [_written(folder / RULE_FILE), *(datetime.fromisoformat(r.time) for r in log if r.time)]
    )
    start = as_time(began - timedelta(milliseconds=1))
    times = list(accumulate((row.time for row in log), max, initial=start))[1:]
    log = [row._replace(time=time) for row, time in zip(log, times, strict=True)]
    return round.deciding([*_entries(sides["decided"].items(), start), *log])


def _log(path: Path) -> list[Entry]:
    """A NUL in a note could lock such a folder."""
    content = path.read_bytes() if path.exists() else b""
    if not content.strip():
        return []
    is_damaged = content.startswith(b"\xef\xbb\xbf") and b"\0" in content
    source = pd.read_csv(BytesIO(content.replace(b"\0", b"")), dtype=str) if is_damaged else path
    return log_in(open_document(source)) or []


def _written(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _entries(states: Iterable[tuple[str, str]], time: str) -> list[Entry]:
    return [Entry(time, paper, own) for paper, state in states if (own := decision_named(state))]


def _with_its_draw(
    round: Round, fit: Posterior, seed: int | None, written: Path, winners: set[str] | None = None
) -> Round:
    """Earlier releases drew by the fit's seed, and put no limit on leftover money."""
    if not round.settings["lottery"]:
        return round
    round.settings.only(RULE).require_known()
    seeded = round.settings.amended(
        Settings.of(lottery_seed=fit.provenance.seed if seed is None else seed)
    )
    then = round.under(seeded, fit.reviews.fingerprint)
    competition = Competition.of(fit.reviews, then)
    ranking = Ranking(fit, competition)
    ranking.pools = competition.pools
    if not (draw := sealed(then, competition, ranking).draw):
        return round
    if winners:
        for own in draw["draws"]:
            own["awards"] = sorted(winners.intersection(own["above"] + own["drawn"] + own["below"]))
    return round.plus(Act.DRAW, draw | {"time": as_time(_written(written))})


def _of_the_exports(
    folder: Path, fit: Posterior, given: Settings, summary: dict[str, Any]
) -> Round:
    """They have the rule, the draws and, before there was a log, the decisions."""
    lottery = summary["lottery"]
    if "flags" in summary:
        flags = {name: summary["flags"].get(Setting(name).flag) for name in RULE}
        values: dict[str, Any] = flags | {"threshold": summary["threshold"], "lottery_seed": None}
        values["details"], values["status"] = flags["details"] and UNKNOWN, None
    else:
        values = {
            "accept": summary["places_by_track"] or summary["places"],
            "discuss": summary["discuss"],
        }
    values |= {"lottery": bool(lottery), "hotcrp_tags": (folder / TAGS).exists()}
    if any(folder.glob("report-*.html")):
        values |= {"conflicts": UNKNOWN, "for_": UNKNOWN}
    unknown = [name for name in values if values[name] == UNKNOWN]
    round = _begun(fit, Settings(values).amended(given.only(unknown)).values)
    if "earlier_draws" in summary:  # this version's, whose log is the way back for decisions
        for draw in (*summary["earlier_draws"], lottery):
            round = round.plus(Act.DRAW, draw)
        return round
    if not (
        lottery
        or summary["already_accepted"]
        or summary["already_rejected"]
        or summary.get("withdrawn")
    ):
        return round
    table = pd.read_csv(folder / "papers.csv", dtype=str, keep_default_na=False)
    ids = [as_listed(fit.reviews.papers.index, from_cell(paper)) for paper in table["paper"]]
    time = as_time(_written(folder / "papers.csv"))
    round = round.deciding(_entries(zip(ids, table.get("decided", ()), strict=False), time))
    if not lottery:
        return round
    # The first release drew among the undecided papers alone, so its winners are taken as given.
    winners = {
        p for p, result in zip(ids, table["lottery_result"], strict=True) if result == "funded"
    }
    return _with_its_draw(
        round,
        fit,
        lottery["seed"],
        folder / "decision.json",
        None if "flags" in summary else winners,
    )
