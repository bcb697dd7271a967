"""NUTS and Gibbs find the same posterior. tests/stan holds both to the plain programs."""

import numpy as np
import pytest
from helpers import GAUSSIAN, assert_agree, quiet_fit, quietly, uneven_reviews

import reviewcal_stan as rc

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("compiled")]


def own_variables(fit):
    singles = [name for name, values in fit.draws.items() if values.ndim == 2]
    return [*singles, *sorted(fit.draws.keys() & {"threshold", "latent_noise"})]


@pytest.mark.parametrize("model", [*GAUSSIAN, "within", "ordinal"])
def test_both_samplers_agree(uneven, model):
    by_nuts, by_gibbs = (quiet_fit(uneven, model=model, method=m) for m in ("nuts", "gibbs"))
    assert by_nuts.summary()["converged"] and by_gibbs.summary()["converged"]
    assert_agree(by_gibbs.draws, by_nuts.draws, places=15, also=own_variables(by_nuts))


@pytest.mark.parametrize("cuts", [[5.5], [4.5, 6.5]])
def test_the_samplers_agree_on_two_and_on_three_grades(uneven, cuts):
    table = uneven.to_frame()
    reviews = quietly(rc.read_reviews, table.assign(score=np.digitize(table["score"], cuts)))
    fits = [quiet_fit(reviews, model="ordinal", method=m, draws=3000) for m in ("nuts", "gibbs")]
    assert_agree(fits[0].draws, fits[1].draws, places=15, also=own_variables(fits[0]))


def test_the_check_of_agreement_notices_another_model(uneven):
    with pytest.raises(AssertionError):
        assert_agree(*(quiet_fit(uneven, model=m).draws for m in ("bpb", "bpb+e")), places=15)


@pytest.mark.parametrize("model", [*GAUSSIAN, "within", "ordinal"])
def test_the_samplers_agree_on_panels_that_share_no_reviewer(model):
    reviews = uneven_reviews(papers=33, reviewers=15, panels=3)
    fits = [quiet_fit(reviews, model=model, method=method) for method in ("nuts", "gibbs")]
    assert_agree(fits[0].draws, fits[1].draws, places=8, also=own_variables(fits[0]))
