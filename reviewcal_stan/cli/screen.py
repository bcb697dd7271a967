"""What a run prints: a few lines for a chair, and the rest for whoever asks."""

from ..decisions.results import Results
from ..outputs import sentences
from ..outputs.runs import Written
from ..posterior import Posterior
from ..support import Edge, Notice, Words, as_command, count_of, notices as worded
from . import shared

PRIVATE = "Do not share the whole folder: some of its files name reviewers."
METHOD_NAMES = {
    "nuts": "NUTS",
    "gibbs": "Gibbs",
    "map": "MAP",
    "closed-form": "closed form",
    "external": "another tool",
}


def of_fit(written: Written, verbose: bool) -> list[Words]:
    """What was read has been said before the long work."""
    results = written.results
    noticed = [
        n for n in (*results.notices, *written.notices) if n not in results.reviews.source.notices
    ]
    return [
        *shared.checks(noticed),
        sentences.top_paper(results),
        *written.changes.lines(),
        *sentences.standing(results),
        results.summary["verdict_text"],
        *(_the_rest(results, noticed) if verbose else ()),
        f"{_wrote(written)} {PRIVATE}",
        f"Next: {as_command(['meet', str(written.paths[0].parent)])}"
        if results.competition.pools
        else "",
    ]


def of_decide(written: Written, verbose: bool) -> list[str]:
    results, noticed = written.results, [*written.results.notices, *written.notices]
    new = [*results.fit.unconverged, *written.changes.new_notices(), *written.notices]
    return [
        *shared.checks(noticed if verbose else new),
        *written.changes.lines(),
        *sentences.standing(results),
        *([results.summary["verdict_text"], *_the_rest(results, noticed)] if verbose else ()),
        _wrote(written) if results.round.is_kept else f"{_wrote(written)} {PRIVATE}",
    ]


def _the_rest(results: Results, noticed: list[Notice]) -> list[str]:
    provenance = results.fit.provenance
    return [
        *sentences.of_raw_means(results),
        *sentences.tracks(results),
        results.meaning(),
        sentences.next_reviews(results),
        *worded.sentences(worded.details(noticed), Edge.TERMINAL, private=True),
        f"Fitted {provenance.model} by {METHOD_NAMES[provenance.method]}.",
        sentences.convergence(results.fit),
    ]


def _wrote(written: Written) -> str:
    pages = sum(path.name.startswith("report-") for path in written.paths)
    more = f" and {count_of(pages, 'personal page')}" if pages else ""
    return f"Wrote {written.paths[0].with_name('report.html')}{more}."


def status_of(fit: Posterior) -> int:
    return shared.NOT_CONVERGED if fit.failure else 0
