"""`Fit.stan_code`."""

import numpy as np
import pytest
from helpers import PLAIN, assert_agree, quiet_fit, quietly

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.models.plain import plain_program
from reviewcal_stan.sampling import programs


@pytest.mark.parametrize("name", PLAIN)
def test_each_family_has_its_plain_program_and_takes_any_prior(name, tmp_path):
    model = MODELS[name]
    assert plain_program(model) == PLAIN[name].read_text("utf-8")
    given = {n: (0.123, 4.56)[-len(p.numbers) :] for n, p in model.priors.items() if p.numbers}
    code = plain_program(model.with_priors(given))
    assert code.count("4.56") == len(given) + ("alpha" in given)  # whose bounds move too
    (tmp_path / "mine.stan").write_text(code, "utf-8")
    assert "quality" in programs.stanc(tmp_path / "mine.stan", "--info")


def test_a_point_estimate_with_no_program_says_so(uneven):
    with pytest.raises(rc.InputError, match="has no Stan program"):
        rc.fit(uneven, model="mean").stan_code()


@pytest.mark.slow
def test_the_saved_program_gives_the_fit_again_in_any_locale(uneven, tmp_path, monkeypatch):
    prior = {"bias_sd": (0, 0.1), "base_precision": (20, 10), "reviewer_similarity_range": (20, 90)}
    fit = quiet_fit(uneven, prior=prior)
    code = "// ρ, and „quotes“ such as ”\n" + fit.stan_code() + f"// {tmp_path.name}\n"
    (path := tmp_path / "mine.stan").write_text(code, "utf-8")
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    again = quietly(rc.fit, uneven, model=path)
    assert_agree(fit.draws, again.draws, places=15)
    assert np.min(again.draws["reviewer_similarity"]) >= 20
    again.save(tmp_path / "fit.nc")
    path.unlink()
    assert quietly(rc.load, tmp_path / "fit.nc").stan_code() == code
