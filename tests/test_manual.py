"""The manual's recipes do what it says, and its links lead somewhere."""

import re
from pathlib import Path

import pandas as pd
import pytest
from helpers import decided_in, run, words_of

import reviewcal_stan as rc

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "benchmarks/README.md", *sorted(ROOT.glob("docs/*.md"))]


def run_recipe(page, heading, **given):
    text = (ROOT / page).read_text(encoding="utf-8").split(heading)[1]
    names = {"pd": pd, "rc": rc} | given
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names)
    return names


def test_a_whole_round(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/round.md").read_text("utf-8"), re.S)
    said = ""
    for line in "".join(blocks).splitlines():
        command, _, file = line.partition(" > ")
        if is_early := command.startswith("reviewcal fit") and "--accept" in command:
            whole = Path("reviews.csv").read_bytes()
            pd.read_csv("reviews.csv").drop(index=range(0, 360, 30)).to_csv(
                "reviews.csv", index=False
            )
        done = run(*words_of(command)[1:])
        assert done.exit_code == 0, done.stderr
        said += done.stdout
        if file:
            Path(file).write_text(done.stdout, "utf-8")
        if is_early:
            Path("reviews.csv").write_bytes(whole)
    assert "12 new" in said and "Proposed from the waitlist" in said
    letters = pd.read_csv("letters.csv").set_index("paper")["decided"]
    assert letters.to_dict() == decided_in(Path("reviewcal-out"))
    assert dict(letters.value_counts()) == {
        "reject": 87,
        "accept": 30,
        "waitlisted": 2,
        "withdrawn": 1,
    }


@pytest.mark.slow
def test_the_readmes_python():
    assert run_recipe("README.md", "# reviewcal_stan")["papers"]["selected"].sum() == 30


def test_tutors_take_out_the_generosity_that_all_peers_share():
    simulation = rc.simulate(papers=80, reviewers=80, noise_sd=0.7, confidence="none")
    peers, truth = simulation.reviews.to_frame(), simulation.truth.set_index("paper")["quality"]
    peers["score"] = (peers["score"] + 2).clip(upper=10)
    tutors = truth[::4].round().rename("score").reset_index()
    found = run_recipe("docs/recipes.md", "## Tutors", peers=peers, tutors=tutors)
    assert (found["quality"] - truth).mean() > 1.5
    assert abs((found["marks"] - truth).mean()) < 0.3


@pytest.mark.slow
def test_more_reviews_bring_fewer_wrong_decisions(example_fit):
    wrong = run_recipe("docs/recipes.md", "## How many", fit=example_fit)["wrong"]
    assert wrong[2] > wrong[3] > wrong[5] > 0


def test_orals_and_posters(example_fit):
    posters = run_recipe("docs/recipes.md", "## Orals", fit=example_fit)["posters"]
    assert posters.min() >= 0 and posters.sum() == pytest.approx(30)


def test_weights_for_criteria():
    table = pd.DataFrame({"paper": [1], "reviewer": "a", "impact": 5, "method": 3, "team": 1})
    reviews = run_recipe("docs/recipes.md", "## Weights", table=table)["reviews"]
    assert list(reviews.to_frame()["score"]) == pytest.approx([3.6])


def test_several_papers_in_one_row():
    columns = ["Reviewer", "Talk 1", "Score 1", "Talk 2", "Score 2"]
    table = pd.DataFrame([["a", "T1", 4, "T2", 5], ["b", "T2", 3, None, None]], columns=columns)
    reviews = run_recipe("docs/inputs.md", "### Several papers", table=table)["reviews"]
    expected = [["T1", "a", 4], ["T2", "a", 5], ["T2", "b", 3]]
    assert reviews.to_frame().iloc[:, :3].to_numpy().tolist() == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{name}#{anchor}"
