"""What the meeting's server refuses, and what the projector shows."""

import re
import socket

import pandas as pd
import pytest
from helpers import quiet_fit, run

import reviewcal_stan as rc
from reviewcal_stan.meeting.recording import Meeting
from reviewcal_stan.meeting.server import application, listen

TOKEN = "the-token"
ROUTES = [("GET", "/"), ("GET", "/projector"), ("POST", "/record")]
ACCEPT = {"paper": "P001", "decision": "accept"}


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.example(), model="bpb")


@pytest.fixture
def ask(fit, tmp_path):
    conflicts = pd.DataFrame({"paper": "P017", "person": ["Member A", "<b>Member B"]})
    fit.export(tmp_path, accept=30, conflicts=conflicts)
    client = application(Meeting(tmp_path), TOKEN, lambda: None).test_client()

    def ask(path, method="GET", host="127.0.0.1:8000", data=None, **query):
        query = {"token": TOKEN} | query
        return client.open(
            path, method=method, base_url=f"http://{host}", query_string=query, data=data
        )

    return ask


def text_of(answer):
    return re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", answer.text, flags=re.S)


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
    pages = ask("/").text + ask("/projector", paper="P017", scores="").text
    assert not [name for name in fit.reviews.reviewer_ids if re.search(rf"\b{name}\b", pages)]


def test_it_listens_on_this_machine_only_with_a_new_token_each_time(ask, tmp_path):
    addresses = []
    for _ in range(2):
        server, address = listen(Meeting(tmp_path), 0, lambda: None)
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


def test_the_projectors_first_step_says_who_leaves_and_holds_no_score(ask, fit):
    title = fit.papers().set_index("paper")["title"]["P017"]
    first = ask("/projector", paper="P017")
    assert "Member A" in first.text and "&lt;b&gt;Member B" in first.text
    assert not re.search(r"\d", text_of(first).replace("P017", "").replace(title, ""))
    second = ask("/projector", paper="P017", scores="")
    assert f"calibrated score is {fit.explain('P017')['quality']:.2f}" in text_of(second)
    assert set(re.findall(r"P\d{3}", first.text + second.text)) == {"P017"}


def test_the_projector_follows_the_agenda_and_always_arrives_at_the_first_step(ask, fit):
    papers = fit.papers(30).query("group == 'discuss' and track == 'B'")["paper"]
    shown = [""]
    for _ in range(len(papers) + 1):
        view = {"track": "B", "only": "discuss", "move": "next", "scores": ""}
        text = text_of(ask("/projector", paper=shown[-1], **view))
        assert "calibrated" not in text
        shown += re.findall(r"P\d{3}", text)
    assert shown[1:] == list(papers) and "The end of the agenda" in text
