"""Small conferences, and calculations that owe nothing to the package's own."""

import contextlib
import io
import json
import os
import shlex
import time
import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from arviz_stats.base import array_stats

import reviewcal_stan as rc
from reviewcal_stan.cli import program
from reviewcal_stan.decisions.pools import Pool
from reviewcal_stan.readers.options import DOUBTS
from reviewcal_stan.support import bundled

GAUSSIAN = [
    "bpb",
    "bpb+",
    "bpb++simple",
    "bpb++",
    "bpb+e",
    "jensen",
    "hierarchical",
    "uncalibrated",
]
PLAIN = {
    model: bundled("stan") / f"{model.replace('+', '_plus').replace('pluse', 'plus_e')}.stan"
    for model in (*GAUSSIAN, "ordinal", "within")
} | {"bpb++simple": bundled("stan") / "bpb_plus_plus_simple.stan"}


def table_of(rows, **options):
    """As they are given, however odd."""
    columns = ["paper", "reviewer", "score", "confidence"][: len(rows[0])]
    table = pd.DataFrame(rows, columns=columns)
    return quietly(rc.read_reviews, table, confirm=sorted(DOUBTS), **options)


def quietly(function, *arguments, **options):
    """For tests that are not about the checks that it gives."""
    with warnings.catch_warnings(action="ignore"):
        return function(*arguments, **options)


def uneven_reviews(papers, reviewers, panels=1, seed=0):
    """One to five reviews a paper, and reviewers with very different loads."""
    rng = np.random.default_rng(seed)
    bias, rows = rng.normal(0, 0.8, reviewers), []
    for paper in range(papers):
        pool = np.arange(paper % panels, reviewers, panels)
        keenness = np.linspace(1, 4, len(pool))
        count = min(1 + paper % 5, len(pool))
        quality = rng.normal(5.5, 1.4)
        for reviewer in rng.choice(pool, count, replace=False, p=keenness / keenness.sum()):
            confidence = rng.integers(1, 6)
            score = quality + bias[reviewer] + rng.normal(0, 1.3 / np.sqrt(confidence))
            rows.append(
                (f"p{paper:02}", f"who{reviewer:02}", np.clip(round(score), 1, 10), confidence)
            )
    return table_of(rows, scale="1:10")


def quiet_fit(reviews, **options):
    """A Gibbs fit, unless told otherwise, for tests that are not about the cautions it gives."""
    return quietly(rc.fit, reviews, **{"method": "gibbs"} | options)


def despite(*checks):
    """A mark for tests whose reviews rightly get checks that start with these words."""
    return pytest.mark.filterwarnings(*(f"ignore:{words}:UserWarning" for words in checks))


TIES = "The reviews cannot say on which side"


def pool_of(count, **rule):
    """So many papers, none of them decided."""
    return Pool(None, np.arange(count), np.arange(count), np.full(count, np.nan), **rule)


def indicators(reviews):
    """The dense (review, paper) and (review, reviewer) matrices, and the table."""
    table = reviews.to_frame()
    paper, reviewer = (pd.get_dummies(table[n]).to_numpy(float) for n in ("paper", "reviewer"))
    return paper, reviewer, table


def discrepancies(first, second, places, also=()):
    """Differences in Monte Carlo standard errors between two sets of (chain, draw, ...) draws.

    They cover the means and variances of qualities, biases and log scales, `p_accept`, and
    the variables named in `also`.
    """

    def features(draws):
        quality = np.asarray(draws["quality"], float)
        columns = [quality, np.asarray(draws["bias"], float)]
        scales = [np.asarray(draws[name]) for name in ("paper_sd", "bias_sd", "noise_sd")]
        columns += [np.log(scale)[..., None] for scale in scales if scale.any()]
        columns += [np.atleast_3d(draws[name]) for name in also]
        values = np.concatenate(columns, axis=-1)
        values = values[..., values.any(axis=(0, 1))]
        accepted = quality >= np.sort(quality, axis=-1)[..., -places, None]
        return np.concatenate([values, (values - values.mean((0, 1))) ** 2, accepted], axis=-1)

    means, variances = [], []
    for values in map(features, (first, second)):
        ess = array_stats.ess(values, chain_axis=0, draw_axis=1, method="mean")
        binary = np.isin(values, (0, 1)).all(axis=(0, 1))
        means.append(values.mean((0, 1)))
        # A rare event that a run never saw has an error all the same.
        variances.append((values.var((0, 1)) + binary * 3 / ess) / ess)
    return (means[0] - means[1]) / np.sqrt(variances[0] + variances[1])


def assert_agree(first, second, places, also=()):
    """Of several thousand such figures in all, none should pass 5 by chance."""
    z = discrepancies(first, second, places, also)
    assert np.abs(z).max() < 5
    assert np.sqrt(np.mean(z**2)) < 1.6


def run(*arguments):
    """A command, in this process."""
    out, errors = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
        status = program.run(list(map(str, arguments)))
    return SimpleNamespace(
        exit_code=status, stdout=out.buffer.getvalue().decode(), stderr=errors.getvalue()
    )


def command_in(message):
    """The arguments of the whole command with which it ends, if it does."""
    last = message.splitlines()[-1].strip()
    return words_of(last)[1:] if last.startswith("reviewcal ") else []


def data_of(page):
    return json.loads(page.split('type="application/json">')[1].split("</script>")[0])


def rows_of(page):
    data = data_of(page)
    return pd.DataFrame(data["rows"], columns=data["columns"]).set_index("paper")


def words_of(line):
    """A printed command, split as this system's shell would."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.quotes, lexer.escape = '"', ""
    return list(lexer)


def have_ended(processes, seconds=30):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + seconds
    while any(map(is_running, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(is_running, processes))


def papers_in(folder):
    return pd.read_csv(folder / "papers.csv", dtype={"paper": str}).set_index("paper")


def listed_in(folder):
    return set(papers_in(folder).query("selected").index)


def decided_in(folder):
    return papers_in(folder).get("decided", pd.Series()).dropna().to_dict()


def summary_in(folder, name="decision"):
    return json.loads((folder / f"{name}.json").read_bytes())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def said_by(*arguments):
    """All that a command prints, if it succeeds."""
    done = run(*arguments)
    assert done.exit_code == 0, done.stderr
    return done.stderr + done.stdout


def refusal_of(folder, *arguments):
    """The message of a command that is refused, and changes nothing."""
    before, done = contents(folder), run(*arguments)
    assert done.exit_code == 2 and contents(folder) == before, done.stdout
    return done.stderr
