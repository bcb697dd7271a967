"""report.html in headless Chromium: run this file by name. Set CHROMIUM if it is not on PATH."""

import io
import os
import re
import shutil

import pandas as pd
import pytest
from helpers import TIES, despite, quiet_fit
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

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
    page.on(
        "request",
        lambda request: request.url.startswith(tmp_path.as_uri()) or trouble.append(request.url),
    )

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
    about = page.locator(".paper-row").first.evaluate("e => getComputedStyle(e, '::after').content")
    assert "(simulated) · " in about


def test_twenty_thousand_papers(show):
    reviews = rc.simulate(papers=20_000, reviewers=5_000).reviews
    with pytest.warns(rc.ConvergenceWarning):
        page = show(quiet_fit(reviews, model="bpb", draws=20), accept="25%")
    assert "NOT CONVERGED" in page.inner_text("[role=alert]")
    assert page.locator("[role=alert]").evaluate("e => getComputedStyle(e).position") == "static"
    page.get_by_role("button", name="Paper").click()
    page.click("#more")
    assert column(page, "paper")[::399] == ["P00001", "P00400"]
    page.fill("#search", "P19999")
    assert column(page, "paper") == ["P19999"]


def test_a_point_estimate_has_no_groups(show):
    page = show(rc.fit(rc.example(), model="mean"))
    assert len(column(page, "quality")) == 120 and not column(page, "group")


def test_one_tracks_view_has_its_own_counts_chart_and_cut(show, fit):
    page, papers = show(fit, accept="A=12,B=17"), fit.papers("A=12,B=17")
    own = papers[papers["track"] == "A"]
    assert page.locator("tr.cut").count() == 0 and page.locator("#intervals .cut").count() == 2
    page.select_option("#track", label="A")
    assert column(page, "paper") == list(own["paper"])
    discuss = (own["group"] == "discuss").sum()
    assert f"{discuss} to discuss, 12 on the list" in page.inner_text("#count")
    cells = page.locator("#tracks tbody tr:visible td").all_text_contents()
    assert cells == ["A", str(len(own)), "12", "0", "0", "12", str(len(own)), str(discuss)]
    assert page.locator("#agenda tbody tr").nth(12).inner_text().strip() == "The cut"
    labels = page.locator("#intervals text").all_text_contents()
    assert [label for label in labels if label in set(papers["paper"])] == list(own["paper"][2:22])
    dots = [float(dot.get_attribute("cy")) for dot in page.locator("#intervals circle").all()]
    assert (
        dots[9]
        < float(page.locator("#intervals .cut").get_attribute("d").split()[1].split("H")[0])
        < dots[10]
    )


def test_a_lottery_under_a_budget_shows_results_reserves_and_the_running_cost(show, fit):
    details = pd.DataFrame({"paper": fit.reviews.paper_ids, "cost": range(1000, 1120)})
    options = {
        "budget": 30_000,
        "cost": "cost",
        "details": details,
        "lottery": True,
        "lottery_seed": 4,
    }
    page, papers = show(fit, **options), fit.papers(**options)
    assert "discuss" not in page.inner_text(
        "#agenda"
    ) and "Seed of the lottery: 4" in page.inner_text("footer")
    page.select_option("#show", label="On the list")
    running = papers["cost"][papers["selected"]].cumsum()
    assert column(page, "running") == [f"{each:,.0f}" for each in running]
    page.select_option("#show", label="Reserves, in order")
    assert column(page, "paper") == list(
        papers[~papers["selected"]].sort_values("lottery_order")["paper"]
    )


def test_after_back_the_controls_and_the_table_agree(show, fit, tmp_path):
    page = show(fit, accept=30)
    page.select_option("#track", label="B")
    page.select_option("#show", label="To discuss")
    page.fill("#search", "s")
    before = column(page, "paper")
    (tmp_path / "other.html").write_text("<p>Elsewhere", "utf-8")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert [page.input_value(f"#{name}") for name in ("track", "show", "search")] == [
        "B",
        "To discuss",
        "s",
    ]
    assert column(page, "paper") == before and 0 < len(before) < 40


@despite(TIES)
def test_search_and_keys(show):
    table = rc.example().to_frame()
    table["paper"] = table["paper"].str.lstrip("P0")
    table.loc[table["paper"] == "7", "title"] = "Café Ørsted"
    page = show(rc.fit(rc.read_reviews(table), model="mean"), accept=30)
    page.locator("#agenda-box").evaluate("e => e.scrollTop = 900")
    page.fill("#search", "1")
    assert (
        column(page, "paper")[0] == "1"
        and page.locator("#agenda-box").evaluate("e => e.scrollTop") == 0
    )
    rows = page.locator(".paper-row")
    rows.last.focus()
    for _ in range(rows.count() - 3):
        page.keyboard.press("Shift+Tab")
    header = page.locator("#agenda th").first.bounding_box()
    assert rows.nth(2).bounding_box()["y"] >= header["y"] + header["height"] - 1
    page.fill("#search", "cafe orsted")
    rows.press("Space")
    assert column(page, "paper") == ["7"] and "Scores:" in page.inner_text(".why")


def test_a_portrait_pdf_holds_every_row_and_column_of_the_view(show, tmp_path):
    fit = quiet_fit(rc.simulate(papers=700, reviewers=200, tracks=2).reviews, model="bpb")
    details = pd.DataFrame({"paper": fit.reviews.paper_ids, "cost": 123_456})
    options = {"budget": "A=9000000,B=9000000", "cost": "cost", "details": details, "lottery": True}
    page, papers = show(fit, **options), fit.papers(**options).query("track == 'A'")
    page.select_option("#track", label="A")
    sheets = [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
    text = " ".join(sheets)
    assert len(papers) > 200 and set(re.findall(r"P\d{3}", text)) == set(papers["paper"])
    assert "Track A · All papers" in text
    assert text.count("champion") == papers["flags"].str.count("champion").sum() + 1  # and its key
    for sheet in (each for each in sheets if "123,456" in each):
        assert all(word in sheet for word in ("Rank", "Title", "Raw", "Odds", "Running", "Flags"))


def test_a_personal_page_has_a_list_and_totals_of_its_own(show, fit, tmp_path):
    conflicts = pd.DataFrame({"paper": fit.papers()["paper"][:2], "person": "a member"})
    page = show(fit, accept=30, conflicts=conflicts, for_="all")
    page.goto((tmp_path / "report-a-member.html").as_uri())
    assert column(page, "result") == ["in"] * 30 + ["out"] * 88
    assert page.locator("#tracks td").all_text_contents()[:2] == ["118", "30"]


def test_the_picture_marks_who_moved_and_a_click_opens_the_paper(show, fit):
    page, papers = show(fit, accept=30), fit.papers(30).set_index("paper")
    risen = papers.index[papers["selected"] & (papers["raw_rank"] > 30)]
    points = page.locator("#moves circle.accept:not(.tied)")
    assert {text.split(":")[0] for text in points.all_text_contents()} == set(risen) != set()
    page.select_option("#show", label="To reject")
    paper = points.last.text_content().split(":")[0]
    points.last.click()
    assert page.locator("[aria-expanded=true] .paper").inner_text() == paper


def test_printing_the_winners_prints_no_losers(show, fit):
    last = fit.papers()["paper"].iloc[-1]
    with pytest.warns(UserWarning, match="taken the awards"):
        page = show(fit, accept=30, lottery=True, decided={last: "accept"})
    page.select_option("#show", label="On the list")
    winners = set(column(page, "paper")) - {"<b>$20$"}
    text = " ".join(each.extract_text() for each in PdfReader(io.BytesIO(page.pdf())).pages)
    assert len(winners) >= 29 and set(re.findall(r"P\d{3}", text)) == winners


def test_with_no_rule_it_shows_intervals_and_says_nothing_of_a_cut(show, fit):
    page, best = show(fit), fit.papers().iloc[0]
    assert column(page, "interval")[0] == f"{best['quality_low']:.2f} to {best['quality_high']:.2f}"
    assert not re.search(r"\b(cut|accept\w*|meeting|discuss)\b", page.inner_text("main"), re.I)


def test_the_totals_agree_with_the_decision_and_a_phone_shows_costs(show, fit):
    details = pd.DataFrame({"paper": fit.reviews.paper_ids, "cost": range(1000, 1120)})
    options = {"budget": 30_000, "cost": "cost", "details": details, "lottery": True}
    first, second = fit.papers(**options).query("lottery_group == 'lottery' and selected").index[:2]
    ids, cost = fit.papers(**options)[["paper", "cost"]].loc[[first, second]].T.to_numpy()
    options["decided"] = {ids[0]: "accept", ids[1]: "withdrawn"}
    page, decision = show(fit, **options), fit.decision(**options)
    labels, cells = (page.locator(f"#tracks {n}").all_text_contents() for n in ("th", "td"))
    totals = dict(zip(labels, (int(cell.replace(",", "")) for cell in cells), strict=True))
    (draw,) = decision["lottery"]["draws"]
    assert (totals["In the lottery"], totals["Drawn"]) == (draw["entrants"], draw["places"])
    assert f"drew {draw['places']} of {draw['entrants']}" in page.inner_text("#summary")
    assert totals["Committed"] == cost[0] and totals["Undecided"] == 118
    assert totals["Free"] == decision["budget"]["left"] == 30_000 - cost[0] - totals["Proposed"]
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.locator("td.cost").first.is_visible()


def test_a_filter_survives_new_results_and_a_search_tells_of_other_tracks(show, fit, tmp_path):
    page = show(fit, accept=30)
    page.select_option("#show", label="On the list")
    fit.export(tmp_path, accept=30, discuss="0.5:0.5")
    page.reload()
    assert page.input_value("#show") == "On the list" and len(column(page, "paper")) == 30
    elsewhere = fit.papers().query("track == 'B'")["paper"].iloc[-1]
    page.select_option("#track", label="A")
    page.fill("#search", elsewhere)
    page.get_by_role("button", name="1 more found in other tracks").click()
    assert column(page, "paper") == [elsewhere]


def test_long_titles_leave_every_column_on_the_printed_page(show, fit):
    details = pd.DataFrame({"paper": fit.reviews.paper_ids, "title": "x" * 150 + " long" * 40})
    page = show(fit, accept=30, details=details)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    assert page.locator("td.title").first.bounding_box()["width"] > 200


def test_a_personal_page_shows_each_decision_and_no_draw(show, fit, tmp_path):
    details = pd.DataFrame({"paper": fit.reviews.paper_ids, "cost": range(1000, 1120)})
    options = {"budget": 30_000, "cost": "cost", "details": details, "lottery": True}
    options["decided"] = {"P002": "reject", "P003": "withdrawn"}
    conflicts = pd.DataFrame({"paper": ["P001"], "person": ["a member"]})
    page = show(fit, **options, conflicts=conflicts, for_="all")
    page.goto((tmp_path / "report-a-member.html").as_uri())
    status = dict(zip(column(page, "paper"), column(page, "status"), strict=True))
    assert (status["P002"], status["P003"]) == ("rejected", "withdrawn")
    assert set(column(page, "result")) == {"in", "out"} and not column(page, "odds")
