"""The meeting's page, for a browser on this machine. It serves no file."""

import hashlib
import hmac
import secrets
import socket
import threading
from collections.abc import Callable
from pathlib import Path

import flask
from flask.typing import ResponseReturnValue
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from ..decisions.entries import UNDO, Given
from ..decisions.ids import as_listed
from ..decisions.recorded import in_force, last_action
from ..decisions.round import Round
from ..decisions.settling import settlement
from ..outputs.changes import foreseen
from ..outputs.page import template, whole
from ..reviews.decision import Decision
from ..support import Edge, InputError, Words, stop
from ..support.notices import checks, sentences
from .recording import Meeting, Plan, Refused
from .room import Room

HOST = "127.0.0.1"
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


UNSOUND = "The results folder needs attention. The window that runs the meeting says why."
OUTDATED = "Someone else has just changed that. Look at it again."


def _as_seen(plan: Plan, is_as_seen: Callable[[Round, Given], bool]) -> Plan:
    """An action counts only if what the page showed still holds."""

    def checked(round: Round) -> Given:
        if not is_as_seen(round, given := plan(round)):
            raise InputError(OUTDATED)
        return given

    return checked


def _mark(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()


def _count(given: object) -> int:
    if not (str(given).isdecimal() and len(str(given)) < 9):
        raise Refused("The length of the waitlist must be a whole number.")
    return int(str(given))


def application(
    meeting: Meeting, token: str, recorded: Callable[[], object], say: Callable[[Words], object]
) -> flask.Flask:
    """`recorded` is called after each decision, and `say` with what is wrong with the folder."""
    app, request, turn = flask.Flask(__name__, static_folder=None), flask.request, threading.Lock()
    app.config.update(TRUSTED_HOSTS=[HOST], MAX_CONTENT_LENGTH=10_000_000)
    room, said = Room(), set[str]()

    @app.before_request
    def require_token() -> None:
        if not hmac.compare_digest(request.args.get("token", "").encode(), token.encode()):
            flask.abort(403, "Open the whole address that reviewcal meet printed last.")

    @app.after_request
    def keep_private(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> ResponseReturnValue:
        """The way out of a folder's trouble is a command, which the page's reader cannot type."""
        text = error.text.worded(Edge.PAGE) if isinstance(error, Refused) else UNSOUND
        if text is UNSOUND and str(error) not in said:
            said.add(str(error))
            say(error.text if isinstance(error, InputError) else str(error))
        return text, 409, {"Content-Type": "text/plain; charset=utf-8"}

    @app.get("/")
    def page() -> ResponseReturnValue:
        with turn:
            if request.args.get("since") == (version := meeting.version):
                return "", 204
            return whole(meeting.results(), version)

    def act(plan: Plan) -> ResponseReturnValue:
        with turn:
            told = meeting.act(plan)
        recorded()
        return {"lines": told.lines, "warnings": sentences(checks(told.notices), Edge.PAGE)}

    @app.post("/record")
    def record() -> ResponseReturnValue:
        sent = request.get_json()

        def is_as_seen(round: Round, _: Given) -> bool:
            if "paper" not in sent:
                return last_action(round.entries)[0].time == sent.get("time")
            state = in_force(round.entries).get(sent["paper"], Decision.REOPEN).state
            return sent.get("was", state) in (state, Decision.WITHDRAW.state)

        decisions = {sent["paper"]: sent["decision"]} if "paper" in sent else UNDO
        plan = meeting.recording(decisions, sent.get("note", ""), sent.get("name", ""))
        return act(_as_seen(plan, is_as_seen))

    @app.get("/settle")
    def foresee() -> ResponseReturnValue:
        with turn:
            results, asked = meeting.results(), request.args
            try:
                entries, noticed = settlement(results, asked["step"], _count(asked["waitlist"]))
            except InputError as error:
                raise Refused(error.text) from error
        lines = [*foreseen(results, entries), *sentences(noticed, Edge.PAGE)]
        return {"lines": lines, "mark": _mark(entries) if entries else ""}

    @app.post("/settle")
    def settle() -> ResponseReturnValue:
        sent = request.get_json()
        plan = meeting.settling(sent["step"], _count(sent["waitlist"]))
        return act(_as_seen(plan, lambda _, given: _mark(given[0]) == sent["mark"]))

    @app.get("/projector")
    def projector() -> ResponseReturnValue:
        return template(Path(__file__).with_name("projector.html")).render()

    @app.get("/slide")
    def slide() -> ResponseReturnValue:
        with turn:
            version = _mark([room.visits, room.is_open, room.view, meeting.version])
            if request.args.get("since") == version:
                return "", 204
            return {"version": version, "html": room.slide(meeting.results())}

    @app.post("/room")
    def follow() -> ResponseReturnValue:
        sent = request.get_json()
        with turn:
            if "agenda" in sent:
                room.follow(sent["agenda"], sent["view"])
            if "paper" in sent:
                room.go_to(as_listed(meeting.fit.reviews.papers.index, sent["paper"]))
            if "move" in sent:
                room.move(sent["move"], meeting.results())
                room.moves += 1
            return {"paper": room.paper, "moves": room.moves}

    return app


class _Unlogged(WSGIRequestHandler):
    def log(self, *_: object) -> None:
        """Each line would show the token."""


def listen(
    meeting: Meeting, port: int, recorded: Callable[[], object], say: Callable[[Words], object]
) -> tuple[BaseWSGIServer, str]:
    """A server that has its port but is not yet serving, and its address."""
    token = secrets.token_urlsafe(24)
    app = application(meeting, token, recorded, say)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise stop(
            "Cannot listen on port {port} ({cause}). Leave out {--port} to get a free one.",
            port=port,
            cause=error.strerror,
        ) from error
    with listener:  # of which the server makes its own copy
        server = make_server(
            HOST, port, app, threaded=True, request_handler=_Unlogged, fd=listener.fileno()
        )
    return server, f"http://{HOST}:{server.port}/?token={token}"
