"""Decisions that are already made."""

import pandas as pd
import pytest
from readers.dialects import DIALECTS

from reviewcal_stan import InputError
from reviewcal_stan.readers import decisions
from reviewcal_stan.readers.tables import open_document

ROWS = [["Paper", "Decision"], ["007", "Accepted"], ["7", "REJECT"], ["8", ""], ["7", "rejected"]]


def read_decisions(source):
    said = decisions.read_decisions(source if isinstance(source, dict) else open_document(source))
    return {paper: decision for paper, (decision, _) in said.items()}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_file(dialect, write):
    assert read_decisions(write(DIALECTS[dialect](ROWS))) == {"007": "accept", "7": "reject"}


@pytest.mark.parametrize(
    "said", ["Accepted as reserve", "Wait-listed", "waiting list", "RESERVE", "Accept (standby)"]
)
def test_a_reserve_is_on_the_waitlist(said):
    assert read_decisions({1: said}) == {"1": "waitlist"}


def test_a_mapping_or_a_data_frame():
    said = {1: True, "2": "reject", 3.0: False, 4: None}
    frame = pd.DataFrame({"paper": list(said), "decision": list(said.values())})
    assert (
        read_decisions(said)
        == read_decisions(frame)
        == {"1": "accept", "2": "reject", "3": "reject"}
    )
    assert read_decisions({}) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("paper,decision\n1,accept\n2,maybe\n", 'row 3: decision "maybe"'),
        ("paper,decision\n1,accept\n1,reject\n", "row 3: .* both accepted and rejected.* row 2"),
        ("paper,decision\n1,Rejected (reserve list)\n", "row 2: decision"),
        ("paper,decision\n1,Accepted from the waitlist\n", "row 2: decision"),
        ("paper,decision\n,accept\n", "row 2: there is a decision but no paper"),
        ("1,accept\n", "header paper,decision"),
    ],
)
def test_refusals(text, expected, write):
    with pytest.raises(InputError, match=expected):
        read_decisions(write(text))
