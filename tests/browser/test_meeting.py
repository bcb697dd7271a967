"""A whole meeting against the real server, in Chromium and in Firefox: run this file by name."""

import contextlib
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from helpers import quiet_fit
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import reviewcal_stan as rc
from reviewcal_stan.outputs.rounds import Folder

RULE = "A=12,B=17"


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"Install {names[0]}."
    return path


class Chair:
    def __init__(self, driver):
        self.driver, self.js = driver, driver.execute_script

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.js(script, selector)

    def wait(self, condition):
        passing = [StaleElementReferenceException]
        WebDriverWait(self.driver, 20, 0.05, passing).until(lambda _: condition())

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, control, label):
        Select(self.find(control)).select_by_visible_text(label)

    def button(self, paper, decision):
        return self.js(
            "return [...document.querySelectorAll('.paper-row')]"
            ".find((row) => row.querySelector('.paper').textContent === arguments[0])"
            ".querySelector(`[value=${arguments[1]}]`)",
            paper,
            decision,
        )

    def column(self, name):
        return dict(zip(self.texts("td.paper"), self.texts(f"td.{name}"), strict=True))

    def sees(self, paper, status):
        self.wait(lambda: self.column("status").get(paper) == status)

    def totals(self):
        return dict(zip(self.texts("#tracks th"), self.texts("#tracks td"), strict=True))


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def chair(request):
    if request.param == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium", "google-chrome")
        for flag in ("--headless", "--no-sandbox", "--disable-background-networking"):
            options.add_argument(flag)
        driver = webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))
    else:
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr", "firefox")
        options.add_argument("--headless")
        driver = webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))
    with driver:
        driver.set_window_size(1400, 900)
        yield Chair(driver)


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.example(), model="bpb")


@contextlib.contextmanager
def meeting(folder):
    command = [sys.executable, "-m", "reviewcal_stan", "meet", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server, server.stdout.readline().strip()
        finally:
            server.kill()


def test_a_whole_meeting_with_a_crash_in_the_middle(chair, fit, tmp_path):
    fit.export(tmp_path, accept=RULE)
    with meeting(tmp_path) as (server, address):
        chair.driver.get(address)
        chair.choose("#track", "A")
        chair.choose("#show", "To discuss")
        first, second, third, fourth = chair.texts("td.paper")[:4]
        chair.find("#note").send_keys("<b>Championed</b>")
        chair.button(first, "accept").click()
        chair.sees(first, "accepted")
        assert chair.totals()["Places left"] == "11"
        chair.press(Keys.DOWN, "r", Keys.DOWN, "a", "u", "w")  # faster than the server answers
        chair.sees(third, "withdrawn")
        assert Folder(tmp_path).round().entries[3].decision == "reopen"
        said = {first: "accept", second: "reject", third: "withdrawn"}
        chance = fit.papers(RULE, decided=said).set_index("paper")["p_accept"][fourth]
        assert chair.texts("option:checked") == ["A", "To discuss"]
        chair.choose("#show", "All papers")
        assert chair.column("p_accept")[fourth] == f"{chance:.0%}"

        server.kill()
        server.wait()
        chair.wait(lambda: "Run reviewcal meet again" in chair.find("#told").text)
        chair.find(".paper-row").send_keys("r")
        chair.wait(lambda: "Not recorded: reject" in chair.find("#told").text)

    with meeting(tmp_path) as (server, address):
        chair.driver.get(address)
        assert [chair.column("status")[p] for p in said] == ["accepted", "rejected", "withdrawn"]
        for track in "AB":
            chair.choose("#track", track)
            chair.choose("#show", "On the list")
            listed = chair.texts("td.paper")
            chair.find(".paper-row").send_keys("a")
            chair.press(*[Keys.DOWN, "a"] * (len(listed) - 1))
            chair.wait(lambda: chair.totals()["Places left"] == "0")
            said |= dict.fromkeys(listed, "accept")
        chair.driver.refresh()
        assert chair.texts("option:checked") == ["B", "On the list"]
        server.terminate()
        assert server.wait() == 0

    papers = pd.read_csv(tmp_path / "papers.csv").set_index("paper")
    assert papers["decided"].dropna().to_dict() == said
    assert set(papers["decided"][papers["selected"]]) == {"accept"}
    assert papers["selected"].sum() == 29
    notes = pd.read_csv(tmp_path / "meeting-log.csv")["note"]
    assert notes.dropna().to_dict() == {0: "<b>Championed</b>"}


def test_the_view_keeps_its_place_and_follows_other_tabs_and_commands(chair, fit, tmp_path):
    fit.export(tmp_path, accept=3)
    ranked = list(fit.papers()["paper"])
    with meeting(tmp_path) as (_, address):
        chair.driver.get(address)
        top = "return Math.round(arguments[0].getBoundingClientRect().top)"
        chair.js(
            "arguments[0].scrollIntoView({block: 'center'})", chair.button(ranked[70], "accept")
        )
        before = chair.js(top, chair.button(ranked[70], "accept"))
        chair.button(ranked[70], "accept").click()
        chair.sees(ranked[70], "accepted")
        assert abs(chair.js(top, chair.button(ranked[70], "accept")) - before) <= 1
        assert f"Off the list: {ranked[2]}" in chair.find("#told").text

        home = chair.driver.current_window_handle
        chair.driver.switch_to.new_window("tab")
        chair.driver.get(address)
        chair.button(ranked[0], "accept").click()
        chair.sees(ranked[0], "accepted")
        chair.driver.close()
        chair.driver.switch_to.window(home)
        rc.record(tmp_path, {ranked[1]: "accept"})
        chair.wait(lambda: chair.totals()["Places left"] == "0")
        chair.button(ranked[71], "accept").click()
        chair.wait(lambda: "4 papers, for 3 places" in chair.find("#told").text)


def test_the_projector_shows_scores_only_when_the_chair_goes_on(chair, fit, tmp_path):
    first, second = fit.papers(RULE).query("track == 'B' and group == 'discuss'")["paper"][:2]
    conflicts = pd.DataFrame({"paper": [first], "person": ["Member A"]})
    fit.export(tmp_path, accept=RULE, conflicts=conflicts, for_="all")
    with meeting(tmp_path) as (_, address):
        chair.driver.get(address)
        chair.choose("#track", "B")
        chair.choose("#show", "To discuss")
        webdriver.ActionChains(chair.driver).move_to_element(chair.find("#projector")).perform()
        chair.driver.get(chair.find("#projector").get_attribute("href"))
        assert first in chair.find("h1").text and chair.texts("#leaving li") == ["Member A"]
        assert "average" not in chair.driver.page_source
        chair.find("#go-on").click()
        chair.wait(lambda: "plain average" in chair.find("body").text)
        chair.press("r")
        chair.wait(lambda: "rejected by the committee" in chair.find("body").text)
        chair.press(Keys.RIGHT)
        chair.wait(lambda: "Nobody has declared a conflict" in chair.find("body").text)
        assert first not in chair.driver.page_source and "average" not in chair.driver.page_source
        assert second in chair.find("h1").text


def test_the_projector_says_that_an_acceptance_took_an_award_but_not_whose(chair, fit, tmp_path):
    fit.export(tmp_path, accept=10, lottery=True)
    drawn = fit.papers(10, lottery=True).sort_values("lottery_order")["paper"].to_numpy()
    with meeting(tmp_path) as (_, address):
        chair.driver.get(address.replace("/?", f"/projector?paper={drawn[20]}&scores=&"))
        assert "lost its award" not in chair.find("body").text
        chair.press("a")
        chair.wait(lambda: "accepted by the committee" in chair.find("body").text)
        assert "lost its award" in chair.find("body").text
        assert drawn[9] not in chair.driver.page_source
        chair.press("u")
        chair.wait(lambda: "accepted by the committee" not in chair.find("body").text)
        assert "lost its award" not in chair.find("body").text
