"""The meeting's page, for a browser on this machine. It serves no file."""

import hmac
import secrets
import socket
import threading
from collections.abc import Callable

import flask
from flask.typing import ResponseReturnValue
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from ..outputs.page import Pages
from ..support import Edge, InputError, stop
from ..support.notices import checks, sentences
from .projector import slide
from .recording import Meeting

HOST = "127.0.0.1"
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def application(meeting: Meeting, token: str, recorded: Callable[[], object]) -> flask.Flask:
    """`recorded` is called after each decision."""
    app, request, turn = flask.Flask(__name__, static_folder=None), flask.request, threading.Lock()
    app.config.update(TRUSTED_HOSTS=[HOST], MAX_CONTENT_LENGTH=100_000)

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
        text = error.text.worded(Edge.PAGE) if isinstance(error, InputError) else str(error)
        return text, 409, {"Content-Type": "text/plain; charset=utf-8"}

    @app.get("/")
    def page() -> ResponseReturnValue:
        with turn:
            if request.args.get("since") == (version := meeting.version):
                return "", 204
            return Pages(meeting.results()).whole(version)

    @app.post("/record")
    def record() -> ResponseReturnValue:
        form = request.form
        with turn:
            lines, cautions = meeting.record(
                {form["paper"]: form["decision"]}, form.get("note", "")
            )
        recorded()
        return {"lines": lines, "warnings": sentences(checks(cautions), Edge.PAGE)}

    @app.get("/projector")
    def projector() -> ResponseReturnValue:
        with turn:
            return slide(meeting.results(), request.args.to_dict())

    return app


class _Unlogged(WSGIRequestHandler):
    def log(self, *_: object) -> None:
        """Each line would show the token."""


def listen(
    meeting: Meeting, port: int, recorded: Callable[[], object]
) -> tuple[BaseWSGIServer, str]:
    """A server that has its port but is not yet serving, and its address."""
    token = secrets.token_urlsafe(24)
    app = application(meeting, token, recorded)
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
