"""Functions of a reading that return notices. They change nothing, and raise nothing.

A doubt needs evidence that ordinary files lack, since it stops the run.
"""

from collections.abc import Iterator

from ...support import Notice
from ..extract import Extract
from ..options import Options
from ..validate.reading import Reading
from . import columns, ids, restarts, results, scores, slots, wide


def of_layout(extract: Extract, options: Options) -> Iterator[Notice]:
    """Those that need only the roles, and so can be given even where the scores do not parse."""
    if not (shaped := extract.shaped):
        return
    yield from columns.unused_weights(extract)
    if shaped.matrix:
        yield from wide.of_matrix(shaped.matrix, options)
        return
    is_guessed = "score" not in {*options.columns, *shaped.known}
    yield from columns.of_criteria(extract.table, extract.roles, is_guessed)
    if extract.table.under is not None and extract.others:
        yield from wide.of_further_scores(extract)


def of_reading(reading: Reading) -> Iterator[Notice]:
    extract, options = reading.extract, reading.options
    yield from scores.of_scores(reading)
    yield from ids.of_ids(reading)
    if not options.confirm_reviewers:
        yield from slots.of_reviewers(reading)
        if extract.is_plain:
            yield from results.of_results(reading)
    if extract.is_plain:
        yield from restarts.of_restarts(reading)
        yield from columns.not_read(reading)
    if options.transpose:
        yield from wide.of_papers(reading)
