"""A results folder's two durable things: its fit and its round."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ..decisions.calls import are_of_one_call
from ..decisions.round import Round
from ..decisions.settings import Settings
from ..posterior import Posterior, storage
from ..reviews.table import Reviews
from ..support import InputError, interrupts, stop
from ..support.fileset import locked
from . import migration, store
from .folder import stamp

NOTHING = Settings()


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.store, self.fit_file = path, path / store.FILE, path / storage.FILE
        self._fit: tuple[object, Posterior | None] = None, None

    @property
    def is_current(self) -> bool:
        """Whether `fit` is still the one in the folder."""
        return self._fit[0] == stamp(self.fit_file)

    def fit(self) -> Posterior:
        """Read again whenever it has been replaced. Call it outside a transaction."""
        if self._fit[1] is None or not self.is_current:
            with locked(self.path) if os.access(self.path, os.W_OK) else contextlib.nullcontext():
                self._fit = stamp(self.fit_file), storage.load(self.fit_file, storage.from_tree)
        assert self._fit[1] is not None
        return self._fit[1]

    def any_fit(self) -> Posterior | None:
        """None if it has none, or only a damaged one."""
        with contextlib.suppress(InputError):
            return self.fit() if self.fit_file.exists() or self.store.exists() else None
        return None

    def round(self, given: Settings = NOTHING) -> Round:
        """To look at. `given` is for an earlier release's folder; see `migration`."""
        if self.store.exists():
            return Round(store.read(self.store))
        fit = self.any_fit()
        return migration.round_of(self.path, fit, given) if fit else Round()

    @contextlib.contextmanager
    def changing(
        self, given: Settings = NOTHING
    ) -> Iterator[tuple[Round, Callable[[Round], None]]]:
        """The round, and a function that saves a later state of it. Others wait for the block."""
        with contextlib.ExitStack() as stack:
            if not self.store.exists():
                stack.enter_context(locked(self.path))
            action = (
                stack.enter_context(store.transaction(self.store)) if self.store.exists() else None
            )

            def save(round: Round) -> None:
                with interrupts.held():
                    if action:
                        action.commit(round.events)
                    else:
                        store.create(self.store, round.events)
                        migration.remove_what_it_replaces(self.path)

            yield Round((action or self.round(given)).events, is_kept=True), save

    def require_own(self, round: Round, fit: Posterior) -> None:
        """A fit.nc that was copied or saved into the folder may be of another call."""
        if round.has_begun and fit.reviews.fingerprint not in round.fingerprints:
            raise InputError(
                f"{self.fit_file} is not the fit that this folder's decisions were made on. "
                "Restore that, or run `reviewcal fit` on its reviews again."
            )

    def is_of_its_call(self, round: Round, reviews: Reviews) -> bool:
        if reviews.fingerprint in round.fingerprints[-1:]:
            return True
        fit = self.any_fit()
        if not fit or fit.reviews.fingerprint not in round.fingerprints:
            return reviews.fingerprint in round.fingerprints
        return are_of_one_call(fit.reviews, reviews)

    def require_not_begun(self, round: Round) -> None:
        """For the reviews of another call."""
        if round.has_begun:
            raise stop(
                "{folder} holds the decisions or the draw of a call, and these seem not to be its "
                "reviews. To start afresh, choose another {--out}. If its decisions do apply, give "
                "its meeting-log.csv to {--decided} there.",
                folder=self.path,
            )
