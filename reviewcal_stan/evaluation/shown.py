"""The table of a comparison, which shows what it comes to."""

import pandas as pd

from ..support.display import as_html


class Comparison(pd.DataFrame):
    """Whatever is made from it is a plain DataFrame."""

    def _lines(self) -> list[str]:
        said = [self.attrs.get("conclusion", "")]
        said += [f"Check: {each}" for each in self.attrs.get("warnings", ())]
        return [*said, *self.attrs.get("notes", ())]

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), "", *self._lines()])

    def _repr_html_(self) -> str:
        conclusion, *lines = self._lines()
        return as_html(conclusion, (), lines, {}) + (super()._repr_html_() or "")
