"""What the examples in docstrings take as given: `rc`, and a `fit` of the example."""

import matplotlib
import pytest

import reviewcal_stan as rc

matplotlib.use("Agg")


@pytest.fixture(scope="session")
def given_fit():
    return rc.fit(rc.example(), method="gibbs")


@pytest.fixture(autouse=True)
def example_names(request, doctest_namespace):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        doctest_namespace.update(rc=rc, fit=request.getfixturevalue("given_fit"))
