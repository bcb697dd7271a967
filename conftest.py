"""What the examples in docstrings take as given: `rc`, and a `fit` of the example."""

import os

import matplotlib
import pytest

import reviewcal_stan as rc

matplotlib.use("Agg")


@pytest.fixture(scope="session", autouse=True)
def quiet_children():
    """CI has Python warn of default encodings. Other processes would print those of libraries."""
    os.environ.pop("PYTHONWARNDEFAULTENCODING", None)


@pytest.fixture(scope="session")
def given_fit():
    return rc.fit(rc.example(), method="gibbs")


@pytest.fixture(autouse=True)
def example_names(request, doctest_namespace):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        doctest_namespace.update(rc=rc, fit=request.getfixturevalue("given_fit"))
