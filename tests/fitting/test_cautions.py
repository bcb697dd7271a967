import ast
import re

import pytest
from helpers import quiet_fit

import reviewcal_stan as rc


def test_a_prior_off_the_centre_is_named_with_the_numbers_that_mend_it():
    reviews = rc.simulate(mean=8.5, paper_sd=0.7, noise_sd=0.7).reviews
    with pytest.warns(UserWarning, match="prior on quality fights the data") as caught:
        rc.fit(reviews, model="bpb", method="gibbs")
    (advice,) = (str(each.message) for each in caught if "prior=" in str(each.message))
    prior = ast.literal_eval(re.search(r"prior=(\{.*\})", advice)[1])
    mended = rc.fit(reviews, model="bpb", method="gibbs", prior=prior)
    assert abs(mended.reviewers()["bias"].mean()) < 0.1 and not mended.summary()["warnings"]


@pytest.mark.parametrize(("noise_sd", "fights"), [(0.4, False), (2, True)])
@pytest.mark.slow
def test_jensens_prior_fights_noisy_reviewers(noise_sd, fights):
    fit = quiet_fit(rc.simulate(noise_sd=noise_sd).reviews, model="jensen", draws=300)
    assert ("prior on reviewer_precision fights" in repr(fit)) == fights
    if fights:
        prior = ast.literal_eval(re.search(r"prior=(\{.*\})", repr(fit))[1])
        assert "fights" not in repr(quiet_fit(fit.reviews, model="jensen", draws=300, prior=prior))


@pytest.mark.parametrize(("careless_share", "noted"), [(0.3, True), (0, False)])
def test_a_posterior_against_its_bound_is_noted(careless_share, noted):
    options = {"reviewers": 30, "noise_sd": 0.6, "confidence": "none"}
    reviews = rc.simulate(careless_share=careless_share, **options).reviews
    fit = quiet_fit(reviews, model="hierarchical", draws=300)
    assert ("reviewer_similarity lies against its bound of 10" in repr(fit)) == noted
    assert "prior=" not in repr(fit)  # wider bounds rank real reviews worse
