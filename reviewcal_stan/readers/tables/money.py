"""Amounts of money as people write them: `12000`, `€12,000`, `12.000,50 EUR`, `CHF 12'000`."""

import re
from collections.abc import Callable, Mapping

from ...support import InputError, listing, quoted

MOST_MONEY = 1e11
_AMOUNT = re.compile(
    r"([A-Z]{0,3}[^\w\s.,+\-−(]?)\s*([0-9][0-9.,'’\s]*?)(?:[.,][-–]+)?\s*([A-Z]{3}|[^\w\s.,%)])?"
)
# For each decimal mark, the numbers that it allows.
_FORMS = {
    mark: re.compile(
        rf"([0-9]+|[1-9][0-9]{{0,2}}(\{group}[0-9]{{2,3}})*\{group}[0-9]{{3}})(\{mark}[0-9]+)?"
    )
    for mark, group in ((".", ","), (",", "."))
}


def is_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text.strip()))


def parse_amounts(texts: Mapping[str, str], place: Callable[[str], str]) -> dict[str, float]:
    """They must agree in currency and in their decimal mark. A lone 1,200 is twelve hundred."""
    digits, currencies, marks = {}, {}, set(_FORMS)
    for name, text in texts.items():
        match = _AMOUNT.fullmatch(text.strip())
        digits[name] = re.sub(r"['’\s]", "", match[2]) if match else ""
        marks = {mark for mark in marks if _FORMS[mark].fullmatch(digits[name])}
        if not match or not marks:
            raise InputError(
                f"{place(name)}: {quoted(text)} is not an amount, or is not written like the "
                "others. Write a plain number, such as 12000."
            )
        if currency := match[1] or match[3]:
            currencies[currency] = text
    if len(currencies) > 1:
        raise InputError(
            f"{place(name)}: there are several currencies, {listing(currencies.values())}. Use one."
        )
    if len(marks) > 1 and (unclear := [name for name in digits if "." in digits[name]]):
        raise InputError(
            f"{place(unclear[0])}: {quoted(texts[unclear[0]])} could have a decimal point or a "
            "thousands separator. Write it without grouping, or with two decimals."
        )
    group = "," if "." in marks else "."
    amounts = {n: float(text.replace(group, "").replace(",", ".")) for n, text in digits.items()}
    if large := [name for name in amounts if amounts[name] > MOST_MONEY]:
        raise InputError(
            f"{place(large[0])}: amounts over {MOST_MONEY:,.0f} are refused. Count in thousands."
        )
    return amounts
