"""Any valid table survives any dialect, and any damage ends in reviews or a clean refusal."""

import copy
import json
import random

import numpy as np
import pytest
from hypothesis import Phase, given, settings, strategies as st
from readers.dialects import DIALECTS
from readers.test_samples import EXPORTS

from reviewcal_stan import InputError, read_reviews
from reviewcal_stan.readers.options import DOUBTS

# Text that Windows-1252 can hold, with every separator and quote in it.
TEXT = (
    st.text("xyzXYZ019éßø€ ,;|\"'<&", min_size=1, max_size=8)
    .map(lambda text: " ".join(text.split()))
    .filter(lambda text: text not in ('"', "''"))  # alone, these are ditto marks
)
IDS = st.one_of(st.integers(0, 999).map(str), st.sampled_from(["007", "NA", "1e3"]), TEXT)
NUMBERS = st.integers(-400, 400).map(lambda quarters: f"{quarters / 4:g}")


@st.composite
def tables(draw):
    papers = draw(st.dictionaries(IDS.filter(bool), TEXT, min_size=1, max_size=5))
    pairs = st.tuples(st.sampled_from(sorted(papers)), IDS.filter(bool))
    values = st.tuples(NUMBERS, st.just("") | NUMBERS)
    reviews = draw(st.dictionaries(pairs, values, min_size=1, max_size=10))
    return [[*pair, *value, papers[pair[0]]] for pair, value in reviews.items()]


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(derandomize=True, database=None, deadline=None, max_examples=20, phases=[Phase.generate])
@given(rows=tables(), order=st.permutations(range(5)))
def test_any_table_reads_back_the_same(dialect, tmp_path_factory, rows, order):
    header = ["paper", "reviewer", "score", "confidence", "title"]
    path = tmp_path_factory.getbasetemp() / "table"
    path.write_bytes(DIALECTS[dialect]([[row[n] for n in order] for row in [header, *rows]]))
    encoding = "cp1252" if dialect == "european" else None  # such ids are like no Western text
    found = (
        read_reviews(path, encoding=encoding, confirm=sorted(DOUBTS))
        .to_frame()
        .reindex(columns=header, fill_value="")
    )
    expected = [[*row[:2], float(row[2]), float(row[3] or "nan"), row[4]] for row in sorted(rows)]
    np.testing.assert_equal(found.to_numpy().tolist(), expected)


def outcome(path):
    """The scores as written, checked for soundness, or None after a refusal."""
    try:
        reviews = read_reviews(path)
    except InputError as error:
        assert path.name in str(error)
        return None
    table = reviews.to_frame()
    assert table["score"].between(reviews.scale.low, reviews.scale.high).all()
    assert not table.duplicated(["paper", "reviewer"]).any()
    assert all(table["paper"]) and all(table["reviewer"])
    grades = {number: grade for grade, number in reviews.source.grades.items()}
    rows = table[["paper", "reviewer", "score"]].itertuples(index=False)
    return {(paper, reviewer, grades.get(score, score)) for paper, reviewer, score in rows}


def garbled(data, rng):
    start = rng.randrange(len(data))
    end = start + rng.choice([0, 1, 1, 2, 8, 60])
    filler = rng.choice([b"", b",", b'"', b"\n", b"9", b"x", rng.randbytes(end - start)])
    return data[:start] + filler + data[end:]


def check_damage(path, rounds):
    data, rng = path.read_bytes(), random.Random(1)
    whole = outcome(path)
    for _ in range(rounds):
        path.write_bytes(data[: rng.randrange(len(data))])
        if (cut := outcome(path)) is not None:  # only the row that was cut can be new
            assert len(cut - whole) <= 1
        path.write_bytes(garbled(data, rng))
        outcome(path)


@pytest.mark.parametrize("name", EXPORTS)
def test_a_damaged_export_is_read_or_refused(name, copy_of):
    folder, file = name.split("/")
    check_damage(copy_of(folder) / file, 10)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_damaged_table_is_read_or_refused(dialect, rows_of, write):
    check_damage(write(DIALECTS[dialect](rows_of("expected.csv"))), 10)


def with_one_odd_value(export, rng):
    node = export = copy.deepcopy(export)
    while True:
        name = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not isinstance(node[name], dict | list) or not node[name] or rng.random() < 0.25:
            node[name] = rng.choice([None, True, -1, 1e300, "", "x", "\ud800", [], [1], {}, [{}]])
            return export
        node = node[name]


@pytest.mark.parametrize("name", [name for name in EXPORTS if name.endswith(".json")])
def test_json_of_an_odd_shape_is_read_or_refused(name, copy_of):
    folder, file = name.split("/")
    path, rng = copy_of(folder) / file, random.Random(1)
    export = json.loads(path.read_bytes())
    for _ in range(25):
        path.write_text(json.dumps(with_one_odd_value(export, rng)), "utf-8")
        outcome(path)
