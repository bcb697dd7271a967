"""What the meeting's server refuses, and what the projector shows."""

import re
import shutil
import socket
import time

import pandas as pd
import pytest
from helpers import papers_in, quiet_fit, run

import reviewcal_stan as rc
from reviewcal_stan.meeting import room
from reviewcal_stan.meeting.recording import Meeting
from reviewcal_stan.meeting.server import application, listen

TOKEN = "the-token"
ROUTES = [
    ("GET", "/"),
    ("GET", "/projector"),
    ("GET", "/slide"),
    ("POST", "/record"),
    ("POST", "/room"),
]
ACCEPT = {"paper": "P001", "decision": "accept"}


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.example(), model="bpb")


@pytest.fixture
def ask(fit, tmp_path):
    conflicts = pd.DataFrame({"paper": "P017", "person": ["Member A", "<b>Member B"]})
    fit.export(tmp_path, accept=30, conflicts=conflicts)
    client = application(Meeting(tmp_path), TOKEN, lambda: None, print).test_client()

    def ask(path, method="GET", host="127.0.0.1:8000", data=None, **query):
        query = {"token": TOKEN} | query
        return client.open(
            path, method=method, base_url=f"http://{host}", query_string=query, json=data
        )

    return ask


def slide(ask, **sent):
    ask("/room", "POST", data=sent)
    return ask("/slide").json["html"]


def text_of(html):
    return re.sub(r"<[^>]*>", " ", html)


@pytest.mark.parametrize(("method", "path"), ROUTES)
@pytest.mark.parametrize(
    "wrong",
    [{"token": None}, {"token": ""}, {"token": "the-tokeN"}, {"token": "é"}, {"host": "a.example"}],
)
def test_no_token_a_wrong_token_and_another_host_name_are_refused(
    ask, tmp_path, method, path, wrong
):
    answer = ask(path, method, data=ACCEPT, **wrong)
    assert answer.status_code == (400 if "host" in wrong else 403)
    assert "P0" not in answer.text and not Meeting(tmp_path).results().round.entries
    assert ask(path, method, data=ACCEPT).status_code == 200


def test_it_serves_no_file_and_names_no_reviewer(ask, fit, tmp_path):
    for path in tmp_path.iterdir():
        assert ask(f"/{path.name}").status_code == ask(f"/static/{path.name}").status_code == 404
    pages = ask("/").text + slide(ask, paper="P001") + slide(ask, move="on")
    assert not [name for name in fit.reviews.reviewer_ids if re.search(rf"\b{name}\b", pages)]


def test_it_listens_on_this_machine_only_with_a_new_token_each_time(ask, tmp_path):
    addresses = []
    for _ in range(2):
        server, address = listen(Meeting(tmp_path), 0, lambda: None, print)
        with server:
            assert server.socket.getsockname()[0] == "127.0.0.1"
        addresses.append(address.split("token=")[1])
    assert addresses[0] != addresses[1] and len(addresses[0]) >= 32
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("meet", tmp_path, "--no-browser", "--port", taken.getsockname()[1])
    assert done.exit_code == 2 and "Leave out --port" in done.stderr


def test_a_decision_is_stored_when_it_is_confirmed_and_a_refusal_says_why(ask, tmp_path):
    assert ask("/record", "POST", data=ACCEPT).json["lines"][0] == "Accepted: P001."
    assert Meeting(tmp_path).results().competition.decided["P001"] == "accept"
    refusal = ask("/record", "POST", data=ACCEPT | {"paper": "<b>"})
    assert (refusal.status_code, refusal.mimetype) == (409, "text/plain")
    assert 'no paper "<b>"' in refusal.text


def test_no_refusal_on_the_page_names_a_flag(ask, tmp_path, capsys):
    rc.settle(tmp_path, "rest")
    loser = papers_in(tmp_path).index[-1]
    refusal = ask("/record", "POST", data=ACCEPT | {"paper": loser}).text
    assert "31 papers, for 30 places. Raise the number of places" in refusal
    shutil.copy(tmp_path / "round.sqlite", tmp_path / "round (conflicted copy).sqlite")
    for answer in (ask("/"), ask("/slide"), ask("/record", "POST", data=ACCEPT)):
        assert answer.status_code == 409 and "needs attention" in answer.text
    assert capsys.readouterr().out.count("another copy of the store") == 1


def test_an_action_counts_only_if_what_the_page_showed_still_holds(ask, tmp_path):
    asked = {"step": "rest", "waitlist": 3}
    plan = ask("/settle", **asked).json
    assert [line.split(":")[0] for line in plan["lines"][1:4]] == [
        "This will accept 30 papers",
        "This will reject 87 papers",
        "This will waitlist 3 papers",
    ]
    rc.record(tmp_path, {"P001": "reject"})
    for path, sent in (
        ("/settle", asked | {"mark": plan["mark"]}),
        ("/record", ACCEPT | {"was": ""}),
        ("/record", {"decision": "undo", "time": "an earlier step's"}),
    ):
        assert "has just changed" in ask(path, "POST", data=sent).text
    assert Meeting(tmp_path).results().competition.decided.str.len().gt(0).sum() == 1


def test_the_projectors_first_step_says_who_leaves_and_holds_no_score(ask, fit):
    title = fit.papers().set_index("paper")["title"]["P017"]
    first = slide(ask, paper="P017")
    assert "Member A" in first and "&lt;b&gt;Member B" in first
    assert not re.search(r"\d", text_of(first).replace("P017", "").replace(title, ""))
    assert slide(ask, move="on") == first  # a double press
    time.sleep(room.SECONDS_TO_LEAVE)
    second = slide(ask, move="on")
    assert f"calibrated score is {fit.explain('P017')['quality']:.2f}" in second
    assert set(re.findall(r"P\d{3}", first + second)) == {"P017"}


def test_no_press_opens_a_paper_whose_first_step_the_room_has_not_seen(ask):
    slide(ask, paper="P001")
    ask("/room", "POST", data={"paper": "P002"})
    assert "Nobody has declared" in slide(ask, move="on")


def test_a_paper_that_is_proposed_from_the_waitlist_can_be_accepted_on_the_projector(ask, tmp_path):
    papers = rc.settle(tmp_path, "rest", waitlist=1)["paper"]
    rc.record(tmp_path, {papers[0]: "withdraw"})
    slides = [slide(ask, paper=""), slide(ask, move="on"), slide(ask, move="on")]
    assert "1 paper is still" in slides[0] and papers[30] in slides[2]
    assert 'value="accept"' in slides[2]


def test_the_agenda_holds_still_and_its_end_leads_back_to_what_is_undecided(ask, tmp_path):
    agenda = ["P009", "P018", "P003"]
    slides = [slide(ask, agenda=agenda, view="Mine")]
    rc.record(tmp_path, {"P009": "reject"})
    slides += [slide(ask, move="on") for _ in range(7)]
    shown = [(re.findall(r"P\d{3}", each)[:1], "calibrated" in each) for each in slides]
    assert shown[:6] == [([paper], is_open) for paper in agenda for is_open in (False, True)]
    assert "119 papers are still" in slides[6] and shown[7] == (["P018"], False)
