"""What a run prints: a few lines for a chair, and the rest for whoever asks."""

from ..decisions.agenda import Agenda
from ..outputs import sentences
from ..outputs.files import Written
from ..posterior import storage
from ..support import Edge, Notice, Words, as_command, count_of, notices as worded
from . import shared
from .shared import checks

METHOD_NAMES = {
    "nuts": "NUTS",
    "gibbs": "Gibbs",
    "map": "MAP",
    "closed-form": "closed form",
    "external": "another tool",
}


def of_fit(written: Written, verbose: bool) -> list[Words]:
    agenda, said = written.agenda, written.agenda.reviews.source.notices
    noticed = [notice for notice in written.notices if notice not in said]
    return [
        *checks(noticed),
        sentences.top_paper(agenda),
        *sentences.standing(agenda),
        agenda.summary["verdict_text"],
        *(_the_rest(agenda, noticed) if verbose else ()),
        *_of_files(written),
    ]


def of_decide(written: Written, verbose: bool) -> list[str]:
    agenda, said = written.agenda, agenda_notices_said(written)
    noticed = [notice for notice in written.notices if verbose or notice not in said]
    return [
        *checks(noticed),
        *sentences.standing(agenda),
        *([agenda.summary["verdict_text"], *_the_rest(agenda, noticed)] if verbose else ()),
        *_of_files(written),
    ]


def agenda_notices_said(written: Written) -> list[Notice]:
    fit = written.agenda.fit
    return [*fit.reviews.source.notices, *fit.provenance.notices]


def _the_rest(agenda: Agenda, noticed: list[Notice]) -> list[str]:
    provenance = agenda.fit.provenance
    return [
        *sentences.of_raw_means(agenda),
        *sentences.tracks(agenda),
        agenda.meaning(),
        sentences.next_reviews(agenda),
        *worded.sentences(worded.details(noticed), Edge.TERMINAL, private=True),
        f"Fitted {provenance.model} by {METHOD_NAMES[provenance.method]}.",
        sentences.convergence(agenda.fit),
    ]


def _of_files(written: Written) -> list[str]:
    folder = written.paths[0].parent
    pages = sum(path.name.startswith("report-") for path in written.paths)
    wrote = f"Wrote {folder / 'report.html'}" + (
        f" and {count_of(pages, 'personal page')}" if pages else ""
    )
    lines = [f"{wrote}. Do not share the whole folder, since some of its files name reviewers."]
    if written.agenda.cut.pools and (folder / storage.FILE).exists():
        lines.append(f"Next: {as_command(['meet', str(folder)])}")
    return lines


def status_of(agenda: Agenda) -> int:
    return shared.NOT_CONVERGED if agenda.fit.failure else 0
