"""What a release promises. Entries may be added here, and never changed or removed."""

import inspect
import re

import click

import reviewcal_stan as rc
from reviewcal_stan.cli.program import commands

INPUT = (
    "scale lower_is_better no_confidence format sheet grades groups subreviewers "
    "confirm_reviewers paper reviewer score confidence track title criterion repeats transpose "
    "ignore where missing encoding reviewer_from covariate status confirm"
)
DECISION = "decided discuss lottery lottery_seed threshold budget cost details status"
SIMULATE = (
    "papers reviewers reviews_per_paper mean paper_sd bias_sd noise_sd scale continuous "
    "confidence tracks random_share careless_share stretch_sd topic_sd topics leniency_sd "
    "outside_share smooth_topics seed"
)
RUN = "seed workers progress"
SIGNATURES = {
    "read_reviews": f"source * {INPUT}",
    "example": "",
    "doctor": "* prepare",
    "fit": (
        "reviews * model method seed draws chains prior without_reviewer history conflicts progress"
    ),
    "load": "path",
    "record": "folder decisions * note as_",
    "settle": "folder step * waitlist",
    "compare": "reviews * models split folds seed draws chains workers progress pointwise accept",
    "from_draws": "reviews quality * bias ten_points",
    "stan_data": "reviews",
    "stan_model": "path",
    "prior_predictive": "reviews * model prior draws seed",
    "ranking_distance": "first second",
    "leave_out_error": f"reviews * model leave most prior {RUN}",
    "simulate": f"* {SIMULATE}",
    "simulate_jensen": "* bias_sd random_share seed",
    "jensen_study": f"* bias_sds replicates random_share held_out {RUN}",
    "sbc_study": f"* model method replicates {RUN}",
    "reliability_study": f"* model method conferences accept {RUN} conference",
}
METHODS = {
    "papers": f"accept * {DECISION}",
    "decision": f"accept * {DECISION}",
    "export": f"out accept * {DECISION} hotcrp_tags conflicts for_ forget redraw",
    "reviewers": "",
    "calibrated_reviews": "",
    "explain": "paper",
    "summary": "",
    "predictive": "* draws measure",
    "replicates": "* draws",
    "save": "path",
    "stan_code": "",
}
CLASSES = "ConvergenceWarning Fit InputError Reviews Simulation ToolchainError"
PLOTS = {
    "intervals": "papers * count ax",
    "quality_posteriors": "fit papers * ax",
    "bias_posteriors": "fit reviewers * ax",
    "raw_against_calibrated": "fit * ax",
    "bias_spread": "fit * ax",
    "predictive_check": "fit * ax",
    "score_histogram": "reviews * ax",
    "ranking_distances": "fits baseline * ax",
    "quality_against": "fit baseline * labels ax",
    "comparison": "table * measure ax",
    "jensen_model": "panel * ax",
    "recovery": "fit simulation of * label ax",
    "bias_against_assignment": "fit simulation * label ax",
    "study_curves": "study measure * ax",
    "error_against_truth": "study leave * ax",
    "reliability": "study * label ax",
    "sbc_ranks": "ranks * ax",
}
FLAGS = {
    "fit": (
        "accept model method out seed draws chains prior without_reviewer history hotcrp_tags "
        f"conflicts for verbose forget redraw {DECISION} {INPUT}"
    ),
    "decide": f"accept out hotcrp_tags conflicts for verbose forget redraw {DECISION}",
    "explain": f"accept {DECISION}",
    "compare": f"models split folds accept workers out seed draws chains {INPUT}",
    "record": "note as",
    "settle": "waitlist",
    "meet": "no_browser port",
    "read": INPUT,
    "simulate": f"out {SIMULATE}",
    "doctor": "prepare",
}


def signature(function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    before = [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]
    after = [p.name for p in parameters if p.name not in before]
    return " ".join(before + ["*"] * bool(after) + after)


def test_the_names_and_their_arguments():
    assert set(rc.__all__) == {*SIGNATURES, *CLASSES.split(), "plots"}
    assert {name: signature(getattr(rc, name)) for name in SIGNATURES} == SIGNATURES
    assert {name: signature(getattr(rc.Fit, name)) for name in METHODS} == METHODS
    assert {name: signature(getattr(rc.plots, name)) for name in rc.plots.__all__} == PLOTS


def test_the_flags():
    assert {
        name: {
            p.opts[0]
            for p in commands.get_command(None, name).params
            if isinstance(p, click.Option)
        }
        for name in commands.list_commands(None)
    } == {
        name: {"--" + f.replace("_", "-") for f in flags.split()} for name, flags in FLAGS.items()
    }


def test_the_columns_and_keys(example_fit):
    papers = example_fit.papers(30, decided={"P001": "reject"}, lottery=True)
    assert " ".join(papers) == (
        "paper n_reviews raw_mean raw_rank quality quality_sd quality_low quality_high rank "
        "rank_low rank_high p_accept title track group flags expected_rank review_gain "
        "review_priority decided decided_as "
        "lottery_rank_low lottery_rank_high lottery_group lottery_chance lottery_result "
        "lottery_order track_rank selected"
    )
    assert " ".join(example_fit.reviewers()) == (
        "reviewer n_reviews raw_mean bias bias_sd bias_low bias_high noise_sd tendency flags "
        "stretch panel"
    )
    assert (
        " ".join(example_fit.calibrated_reviews())
        == "paper reviewer score confidence bias calibrated_score weight stretch"
    )
    assert (
        " ".join(example_fit.explain("P001").index) == "raw_mean bias weighting shrinkage quality"
    )
    assert " ".join(example_fit.summary()) == (
        "n_papers n_reviewers n_reviews model method seed chains draws paper_sd bias_sd "
        "noise_sd converged sampling_seconds diagnostics parameters bias_check piles_differ "
        "warnings notes read scale grades priors versions input_sha256"
    )
    assert " ".join(example_fit.decision(30)) == (
        "places places_by_track already_accepted already_rejected discuss groups "
        "expected_wrong_decisions expected_wrong_decisions_raw verdict verdict_text "
        "places_changed_by_bias places_changed_from_raw_mean lottery converged notes "
        "threshold budget budget_by_track withdrawn waitlisted selected flags earlier_draws"
    )
    table = rc.compare(rc.example(), models="mean", folds=2, workers=1)
    assert " ".join(table) == (
        "model method npll_train npll_test npll_mass_test rmse_train rmse_test rmse_star_test "
        "difference difference_se compared_by n_test converged "
        "npll_mass_behind npll_mass_behind_se npll_behind npll_behind_se rmse_behind "
        "rmse_behind_se at_risk"
    )
    posterior = example_fit.idata.posterior
    assert (posterior["quality"].dims[-1], posterior["bias"].dims[-1]) == ("paper", "reviewer")
    assert {"paper_sd", "bias_sd", "noise_sd"} <= set(posterior.data_vars)


def test_help_describes_every_argument():
    owners = (rc, SIGNATURES), (rc.Fit, METHODS), (rc.plots, PLOTS)
    for function in (getattr(owner, name) for owner, names in owners for name in names):
        section = inspect.getdoc(function).partition("Parameters\n----------\n")[2]
        headings = re.findall(r"^\**(\w+(?:, \w+)*)(?: :.*)?\n    \S", section, re.M)
        described = set(", ".join(headings).split(", "))
        assert set(signature(function).split()) - {"*"} <= described, function
