"""The results as if some papers had not been submitted, from the same fit and the same rule."""

from collections.abc import Collection

from ..support import Notice
from .outlook import Outlook
from .results import Results


class ResultsWithout(Results):
    """The hidden papers keep their rows in `table`, but are in no pool, and have no decision."""

    def __init__(self, whole: Results, papers: Collection[str]) -> None:
        self.fit, self.reviews, self.round = whole.fit, whole.reviews, whole.round
        self.has_probabilities = whole.has_probabilities
        hidden = whole.competition.papers.index.isin(papers)
        competition = whole.competition.without(hidden)
        self.ranking = whole.ranking.narrowed(competition)
        self.competition, self.outlook = self.ranking.limit(competition), Outlook(self.ranking)
        ids, lotteries = whole.lotteries
        touched = {p.track for p in whole.competition.pools if hidden[p.listed].any()}
        self.lotteries = (
            ids,
            [
                own
                for own in lotteries
                if own.first.track not in touched and not ids[own.order].isin(papers).any()
            ],
        )

    @property
    def notices(self) -> list[Notice]:
        """One that names a paper or counts places could tell of the hidden ones."""
        noticed = (*self.fit.notices, *self._of_panels())
        return [notice for notice in noticed if notice.kind.is_general]
