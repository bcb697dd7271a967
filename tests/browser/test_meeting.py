"""A whole meeting against the real server, in Chromium and in Firefox: run this file by name."""

import contextlib
import shutil
import subprocess
import sys
import time

import pandas as pd
import pytest
from helpers import decided_in, listed_in, papers_in, quiet_fit
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import reviewcal_stan as rc
from reviewcal_stan.meeting.recording import Meeting
from reviewcal_stan.meeting.room import SECONDS_TO_LEAVE
from reviewcal_stan.outputs.rounds import Folder

RULE, STATUSES = "A=12,B=17", ["rejected", "waitlisted", "accepted"]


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
        try:
            WebDriverWait(self.driver, 20, 0.05, passing).until(lambda _: condition())
        except TimeoutException:
            pytest.fail(f"The page says: {self.texts('#told, #trouble, dialog[open]')}")

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, control, label):
        Select(self.find(control)).select_by_visible_text(label)

    def button(self, paper, decision):
        button = self.js(
            "return [...document.querySelectorAll('.paper-row')]"
            ".find((row) => row.querySelector('.paper').textContent === arguments[0])"
            ".querySelector(`[value=${arguments[1]}]`)",
            paper,
            decision,
        )
        self.js("arguments[0].scrollIntoView({block: 'center'})", button)
        return button

    def column(self, name):
        """In one look, since the table may be drawn again between two."""
        script = (
            "return [...document.querySelectorAll('.paper-row')]"
            ".map((row) => arguments[0].map((cell) => row.querySelector(cell).textContent))"
        )
        return dict(self.js(script, ["td.paper", f"td.{name}"]))

    def sees(self, paper, status):
        self.wait(lambda: self.column("status").get(paper) == status)

    def settle(self, step):
        """Returns what the page said that it would do."""
        self.find(f"#{step}").click()
        self.wait(self.find("#agree").is_displayed)
        said = self.find("#question").text
        self.find("#agree").click()
        return said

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


@contextlib.contextmanager
def projector_beside(chair):
    """A function that runs another in the projector's window."""
    home, address = (
        chair.driver.current_window_handle,
        chair.find("#projector").get_attribute("href"),
    )
    chair.driver.switch_to.new_window("window")
    other = chair.driver.current_window_handle
    chair.driver.get(address)

    def there(step):
        chair.driver.switch_to.window(other)
        step()
        chair.driver.switch_to.window(home)

    try:
        there(lambda: None)
        yield there
    finally:
        there(chair.driver.close)


def assert_true_of(chair, folder):
    """Every count and claim, against papers.csv. Returns the verdict, which must never change."""
    Meeting(folder).refresh()
    papers = papers_in(folder)
    decided = papers.get("decided", pd.Series("", papers.index)).fillna("")
    counts, groups = decided.value_counts(), papers["group"][decided == ""].value_counts()
    accepted, rejected, waiting = (counts.get(n, 0) for n in ("accept", "reject", "waitlisted"))
    totals = {name: int(cell) for name, cell in chair.totals().items()}
    assert totals.pop("Waitlisted", 0) == waiting
    assert totals.pop("To discuss") == groups.get("discuss", 0)
    assert totals == {
        "Papers": 120,
        "Places": 30,
        "Accepted": accepted,
        "Decided out": rejected,
        "Places left": 30 - accepted,
        "Undecided": counts.get("", 0),
    }
    summary = chair.find("#summary").text
    assert f"the list has {papers['selected'].sum()} papers" in summary
    assert not any(decided) or f"{accepted} accepted, {rejected} rejected" in summary
    sure, out, unsure = (groups.get(name, 0) for name in ("accept", "reject", "discuss"))
    verb = "is" if sure == 1 else "are"
    claim = f"{sure} {verb} clearly in and {out} clearly out. That leaves {unsure} to discuss."
    assert ("the list is final" if all(decided) else claim) in summary
    assert f"{papers['selected'].sum()} on the list" in chair.find("#count").text
    words = {"accept": "accepted", "reject": "rejected"}
    status = decided.replace(words).mask(decided == "", "to " + papers["group"])
    for paper, shown in chair.column("status").items():
        assert shown == status[paper]
    for paper, shown in chair.column("result").items():
        assert (shown == "in") == papers["selected"][paper]
    for paper, shown in chair.column("p_accept").items() if not all(decided) else ():
        assert not shown or abs(float(shown.strip("<>%")) - 100 * papers["p_accept"][paper]) <= 1
    return summary.split("Calibration")[1]


def test_from_the_first_decision_to_a_final_list_with_the_projector_open(chair, fit, tmp_path):
    discussed = list(fit.papers("25%").query("group == 'discuss'")["paper"])
    conflicts = pd.DataFrame({"paper": discussed[1:2], "person": ["Member A"]})
    fit.export(tmp_path, accept="25%", conflicts=conflicts)
    with meeting(tmp_path) as (_, address):
        chair.driver.get(address)
        verdict = assert_true_of(chair, tmp_path)
        with projector_beside(chair) as there:
            assert f"That leaves {len(discussed)} undecided" in chair.settle("clear")
            chair.wait(lambda: chair.totals()["Undecided"] == str(len(discussed)))
            chair.choose("#show", "Undecided")
            assert chair.texts("td.paper") == discussed
            chair.find(".paper-row").send_keys("a")  # one key, which also goes on
            chair.sees(discussed[0], "accepted")
            there(lambda: chair.wait(lambda: chair.texts("#leaving li") == ["Member A"]))
            time.sleep(SECONDS_TO_LEAVE)
            chair.press(Keys.PAGE_DOWN)
            there(lambda: chair.wait(lambda: "plain average" in chair.find("main").text))
            for paper, key, status in zip(discussed[1:], "rla", STATUSES, strict=False):
                chair.press(key)
                chair.sees(paper, status)
            there(lambda: chair.wait(lambda: discussed[4] in chair.find("h1").text))
            there(lambda: chair.press(Keys.RIGHT))
            chair.wait(lambda: chair.texts(".paper-row[tabindex='0'] .paper") == [discussed[5]])
            assert chair.texts("td.paper") == discussed
            assert assert_true_of(chair, tmp_path) == verdict

            chair.find("#waitlist").send_keys(Keys.BACKSPACE, Keys.DELETE, "3")
            assert "This will waitlist 3 papers" in chair.settle("rest")
            chair.wait(lambda: chair.texts("#end h2") == ["The final list"])
            assert assert_true_of(chair, tmp_path) == verdict
            assert set(chair.texts("td.paper")) == listed_in(tmp_path)
            assert "papers.csv" in chair.find("#end").text and chair.totals()["Waitlisted"] == "4"
            assert chair.texts("#agenda tbody tr")[0] != chair.texts("tr.cut")[0]
            chair.press("u")
            chair.wait(lambda: "Take back" in chair.find("#dialog").text)
            chair.press(Keys.ESCAPE)
            chair.find("#undo").click()
            chair.wait(lambda: chair.totals()["Undecided"] == str(len(discussed) - 4))


def test_a_crash_loses_nothing_and_keys_may_outrun_the_server(chair, fit, tmp_path):
    fit.export(tmp_path, accept=RULE)
    with meeting(tmp_path) as (server, address):
        chair.driver.get(address)
        chair.choose("#track", "A")
        chair.choose("#show", "To discuss")
        first, second, third = chair.texts("td.paper")[:3]
        chair.button(first, "accept").click()
        chair.press(Keys.DOWN, "r", Keys.DOWN, "a", Keys.ENTER, "u", Keys.ENTER)
        chair.wait(lambda: f"Back one step: {third}" in chair.find("#told").text)
        chair.wait(lambda: chair.js("return document.activeElement.paper?.paper") == third)
        chair.press("w", Keys.ENTER)
        chair.sees(third, "withdrawn")
        chair.driver.refresh()
        assert chair.texts("option:checked") == ["A", "To discuss"]

        server.kill()
        server.wait()
        chair.wait(lambda: "Run reviewcal meet again" in chair.find("#told").text)
        chair.find(".paper-row").send_keys("r")
        chair.wait(lambda: "Not recorded: reject" in chair.find("#told").text)

    with meeting(tmp_path) as (server, address):
        server.terminate()
        assert server.wait() == 0
    assert decided_in(tmp_path) == {first: "accept", second: "reject", third: "withdrawn"}


def test_typing_decides_nothing_and_a_note_stays_with_its_paper(chair, fit, tmp_path):
    fit.export(tmp_path, accept=1)
    top, second, third, fourth = fit.papers()["paper"][:4]

    def log():
        return [entry[1:4] for entry in Folder(tmp_path).round().entries]

    with meeting(tmp_path) as (_, address):
        chair.driver.get(address)
        chair.find(".paper-row").send_keys(Keys.DOWN, "a rather <b>weak</b> result", Keys.ENTER)
        chair.wait(lambda: "“a rather <b>weak</b> result”" in "".join(chair.texts(".history")))
        assert log() == [(second, "note", "a rather <b>weak</b> result")]

        chair.press(Keys.DOWN)
        keys = webdriver.ActionChains(chair.driver).key_down(Keys.SHIFT).send_keys(Keys.TAB * 5)
        keys.key_up(Keys.SHIFT).perform()
        assert chair.texts(".paper-row[tabindex='0'] .paper") != [top]

        webdriver.ActionChains(chair.driver).double_click(chair.button(third, "accept")).perform()
        chair.sees(third, "accepted")
        chair.press("r", Keys.ENTER)  # a stray key, and then another
        chair.wait(lambda: "is already accepted" in chair.find("#dialog").text)
        chair.press(Keys.ENTER)

        chair.press(Keys.DOWN, "n", "No room", Keys.ESCAPE, "a", Keys.ENTER)
        chair.wait(lambda: "2 papers, for 1 place" in chair.find("#told").text)
        assert "--" not in chair.find("#told").text
        chair.button(top, "reject").click()
        chair.sees(top, "rejected")
        chair.button(fourth, "reject").click()
        chair.sees(fourth, "rejected")
        assert log()[1:] == [
            (third, "accept", ""),
            (top, "reject", ""),
            (fourth, "reject", "No room"),
        ]


def test_the_view_keeps_its_place_and_follows_other_commands(chair, fit, tmp_path):
    fit.export(tmp_path, accept=3)
    ranked = list(fit.papers()["paper"])
    with meeting(tmp_path) as (_, address):
        chair.driver.get(address)
        top = "return Math.round(arguments[0].getBoundingClientRect().top)"
        button = chair.button(ranked[70], "accept")
        before = chair.js(top, button)
        button.click()
        chair.sees(ranked[70], "accepted")
        assert abs(chair.js(top, chair.find(".decided [value=accept]")) - before) <= 1
        assert f"Off the list: {ranked[2]}" in chair.find("#told").text
        chair.button(ranked[0], "accept")
        chair.find(".paper-row .paper").click()
        chair.find(".why input + input").send_keys("Oral")
        chair.button(ranked[0], "accept").click()
        rc.record(tmp_path, {ranked[1]: "accept"})
        chair.wait(lambda: chair.totals()["Places left"] == "0")
        assert chair.column("decided_as")[ranked[0]] == "Oral"


def test_every_way_to_a_paper_on_the_projector_passes_the_first_step(chair, fit, tmp_path):
    drawn = fit.papers(10, lottery=True).sort_values("lottery_order")["paper"].to_numpy()
    conflicts = pd.DataFrame({"paper": [drawn[20]], "person": ["Member A"]})
    fit.export(tmp_path, accept=10, lottery=True, conflicts=conflicts)

    def at_the_door():
        chair.wait(lambda: chair.texts("#leaving li") == ["Member A"])
        assert "average" not in chair.driver.page_source
        time.sleep(SECONDS_TO_LEAVE)
        chair.press(Keys.SPACE)
        chair.wait(lambda: "plain average" in chair.find("main").text)

    with meeting(tmp_path) as (_, address):
        chair.driver.get(address)
        chair.driver.get(address.replace("/?", "/projector?"))
        chair.find("input").send_keys(drawn[20], Keys.ENTER)
        at_the_door()
        chair.driver.refresh()
        at_the_door()
        chair.driver.get("about:blank")
        chair.driver.back()
        at_the_door()
        chair.press(Keys.PAGE_UP)
        chair.wait(lambda: "Nobody has declared" in chair.find("main").text)
        chair.press(Keys.RIGHT)
        at_the_door()
        chair.press("a")
        chair.wait(lambda: "has a check to look at" in chair.find("#trouble").text)
        assert "accepted by the committee" in chair.find("main").text
        assert drawn[9] not in chair.driver.page_source  # which has lost its award
        chair.press("u")
        chair.wait(lambda: "accepted by the committee" not in chair.find("main").text)
