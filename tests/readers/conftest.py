"""Fixtures for the readers' tests. Everything in samples/ is invented."""

import csv
import io
import json
import shutil
import warnings
from pathlib import Path

import pandas as pd
import pytest

from reviewcal_stan import InputError, read_reviews
from reviewcal_stan.support import Edge


@pytest.fixture(autouse=True)
def checks_are_looked_at_in_the_reviews():
    """tests/test_notices.py holds that each is a warning too."""
    warnings.filterwarnings("ignore", category=UserWarning)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).with_name("samples")


@pytest.fixture(scope="session")
def assert_expected(samples):
    """Compare reviews with a folder's expected reading, or with the common one."""

    def check(reviews, folder="", name="expected.csv"):
        path = samples / folder / name
        expected = pd.read_csv(
            path if path.exists() else samples / name, dtype={"paper": str, "reviewer": str}
        )
        expected = expected.sort_values(["paper", "reviewer"], ignore_index=True)
        found = reviews.to_frame()[expected.columns]
        pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_exact=True)

    return check


@pytest.fixture
def write(tmp_path):
    """Save text, bytes or a JSON value, under a name that gives nothing away."""

    def save(content, name="input"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(write):
    return lambda content, **options: read_reviews(write(content), **options)


@pytest.fixture
def refusal(write):
    """The command's message with which this content, or the file at this path, is refused."""

    def message(content, **options):
        with pytest.raises(InputError) as caught:
            read_reviews(content if isinstance(content, Path) else write(content), **options)
        return caught.value.text.worded(Edge.TERMINAL)

    return message


@pytest.fixture
def copy_of(samples, tmp_path):
    """A sample's folder, to edit."""
    return lambda folder: shutil.copytree(samples / folder, tmp_path / folder)


@pytest.fixture(scope="session")
def rows_of(samples):
    def rows(name):
        text = (samples / name).read_bytes().decode("utf-8-sig")
        return list(csv.reader(io.StringIO(text, newline="")))

    return rows
