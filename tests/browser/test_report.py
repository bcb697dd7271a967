"""report.html in headless Chromium: run this file by name. Set CHROMIUM if it is not on PATH."""

import os
import shutil

import pytest
from helpers import quiet_fit
from playwright.sync_api import sync_playwright

import reviewcal_stan as rc

HOSTILE = '</script><script>document.title="run"</script><img src=x onerror="alert(1)"> $x^$'


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "Install Chromium, or name it in CHROMIUM."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def show(browser, tmp_path):
    """Open a fit's report. Any error, dialog or request for something else fails the test."""
    page, trouble = browser.new_page(), []
    url = (tmp_path / "report.html").as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
    page.on("request", lambda request: request.url == url or trouble.append(request.url))

    def open_report(fit, **options):
        fit.export(tmp_path, **options)
        page.goto(url)
        return page

    yield open_report
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def fit():
    table = rc.example().to_frame()
    table.loc[table["paper"] == "P020", ["paper", "title"]] = "<b>$20$", HOSTILE
    return quiet_fit(rc.read_reviews(table))


def column(page, name):
    return page.locator(f"#agenda td.{name}").all_text_contents()


def test_sorting_searching_and_filtering(show, fit):
    page, papers = show(fit, accept=30), fit.papers(30)
    assert column(page, "paper") == list(papers["paper"])
    for descending in (False, True):
        page.get_by_role("button", name="Raw mean").click()
        expected = sorted(papers["raw_mean"], reverse=descending)
        assert list(map(float, column(page, "raw_mean"))) == pytest.approx(expected, abs=0.006)
    page.fill("#search", "BANDITS sparse")
    wanted = papers["title"].str.startswith("Sparse bandits")
    assert wanted.any() and set(column(page, "paper")) == set(papers["paper"][wanted])
    page.fill("#search", "")
    page.select_option("#show", label="Championed or disputed")
    wanted = papers["flags"].str.contains("champion|disagreement")
    assert set(column(page, "paper")) == set(papers["paper"][wanted])


def test_markup_stays_text_and_a_click_explains(show, fit):
    page = show(fit, accept=30)
    page.fill("#search", "onerror")
    assert (column(page, "paper"), column(page, "title")) == (["<b>$20$"], [HOSTILE])
    page.locator(".paper-row").click()
    assert f"quality {fit.explain('<b>$20$')['quality']:.2f}" in page.inner_text(".why")
    assert page.title() == "Decision meeting" and page.locator("img, b").count() == 0


def test_a_phone_needs_no_sideways_scrolling(show, fit):
    page = show(fit, accept="A=12,B=12", lottery=True)
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_twenty_thousand_papers(show):
    reviews = rc.simulate(papers=20_000, reviewers=5_000).reviews
    with pytest.warns(rc.ConvergenceWarning):
        page = show(quiet_fit(reviews, model="bpb", draws=20), accept="25%")
    assert "NOT CONVERGED" in page.inner_text("[role=alert]")
    page.get_by_role("button", name="Paper").click()
    page.click("#more")
    assert column(page, "paper")[::399] == ["P00001", "P00400"]
    page.fill("#search", "P19999")
    assert column(page, "paper") == ["P19999"]


def test_a_point_estimate_has_no_groups(show):
    page = show(rc.fit(rc.example(), model="mean"))
    assert len(column(page, "quality")) == 120 and not column(page, "group")
