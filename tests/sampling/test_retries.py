import numpy as np
import pytest
from helpers import quiet_fit

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling import gibbs, nuts
from reviewcal_stan.support import workers


def test_the_number_of_cores_changes_nothing_for_nuts(uneven, monkeypatch):
    draws = []
    for cores in (1, 3):
        monkeypatch.setattr(nuts, "cores", lambda cores=cores: cores)
        draws.append(quiet_fit(uneven, method="nuts", draws=50).draws["quality"])
    np.testing.assert_array_equal(*draws)


@pytest.mark.parametrize("model", ["within", "ordinal"])
def test_workers_give_the_draws_that_the_caller_would(uneven, model, monkeypatch):
    alone = quiet_fit(uneven, model=model, draws=20).draws["quality"]
    monkeypatch.setattr(gibbs, "WORK_FOR_WORKERS", 0)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    np.testing.assert_array_equal(quiet_fit(uneven, model=model, draws=20).draws["quality"], alone)


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({"draws": 100_000_000}, "1,000,000"),
        ({"chains": 10_000}, "1,000"),
        ({"chains": 1000, "draws": 1_000_000}, "5,000,000,000"),
    ],
)
def test_too_much_sampling_is_refused_by_its_limit(uneven, options, limit):
    with pytest.raises(rc.InputError, match=rf"over the limit of {limit}\."):
        quiet_fit(uneven, **options)


def test_nuts_falls_back_to_full_adaptation(uneven, monkeypatch):
    real_sample = nuts.sample

    def reckless_at_first(*arguments, tuning=None, **options):
        return real_sample(*arguments, tuning=tuning or nuts.Tuning(400, 0.1, True), **options)

    monkeypatch.setattr(nuts, "sample", reckless_at_first)
    summary = rc.fit(uneven, model="bpb").summary()
    assert summary["converged"] and "full adaptation" in summary["notes"][0]


def test_gibbs_samples_longer_when_it_falls_short(uneven):
    summary = quiet_fit(uneven, model="bpb++", chains=2, draws=450).summary()
    assert "sweeps between draws" in summary["notes"][0]
    assert summary["diagnostics"]["quality_min_ess_bulk"] >= 400
    assert summary["draws"] == 450


def test_the_metric_follows_the_programs_order_and_not_the_dicts(uneven):
    bound = MODELS["bpb"].bind(uneven.design, uneven.scale, uneven.cells)
    steps = np.array([[-1.0, 1.0]])
    pilot = {"bias_z": 3 * steps[..., None], "base_precision": np.exp(2 * steps)}
    pilot["bias_inverse_sd"] = np.exp(steps)
    np.testing.assert_allclose(nuts._metric(bound, pilot), [1, 4, 9])


def test_the_progress_of_nuts_counts_each_whole_draw_once(tmp_path):
    (tmp_path / "0").mkdir()
    path, read, counts = tmp_path / "0/chain.csv", {}, []
    for text in ("# comment\nlp__,a\n1,2\n3,", "4\n5,6\n", ""):
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
        counts.append(nuts._new_draws(tmp_path, read))
    assert counts == [1, 2, 0]
