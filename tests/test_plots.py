import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from support import quiet_fit

import reviewcal_stan as rc


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_every_plot_draws_on_the_axes_that_it_is_given(example_fit):
    simulation = rc.simulate()
    point = rc.fit(simulation.reviews, model="mean-field")
    mean = rc.fit(rc.example(), model="mean")
    study = rc.jensen_study(bias_sds=[0, 1], replicates=2, held_out=2, workers=1)
    arguments = {
        "intervals": [example_fit.papers(30)],
        "score_histogram": [rc.example()],
        "ranking_distances": [[example_fit], mean],
        "quality_against": [example_fit, mean],
        "comparison": [rc.compare(rc.example(), models="mean,mean-field", folds=2, workers=1)],
        "jensen_model": ["precision"],
        "recovery": [point, simulation],
        "bias_against_assignment": [point, simulation],
        "study_curves": [study, "correlation"],
        "error_against_truth": [study],
        "reliability": [pd.DataFrame({"p_accept": [0.1, 0.9], "among_best": [False, True]})],
        "sbc_ranks": [pd.DataFrame({"bias": np.linspace(0, 1, 9)})],
    }
    for name in rc.plots.__all__:
        figure, ax = plt.subplots()
        assert getattr(rc.plots, name)(*arguments.get(name, [example_fit]), ax=ax) is ax
        assert ax.has_data() and ax.get_xlabel()
        figure.canvas.draw()
        plt.close(figure)


def test_the_points_are_the_tables_and_reviewers_go_unnamed(example_fit):
    points = rc.plots.raw_against_calibrated(example_fit).lines[0].get_xydata()
    np.testing.assert_allclose(points[::-1], example_fit.papers()[["raw_mean", "quality"]])
    legend = rc.plots.bias_posteriors(example_fit).get_legend()
    assert all(text.get_text().startswith("percentile") for text in legend.get_texts())


def test_a_plot_of_an_unconverged_fit_says_so(uneven):
    ax = rc.plots.quality_posteriors(quiet_fit(uneven, draws=20))
    assert ax.get_title(loc="right") == "NOT CONVERGED"
