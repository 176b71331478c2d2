"""A loopback server that speaks OpenAI's chat API, and says whatever a test tells it to.

    with ModelServer([{"answer": "yes"}, "not JSON", Status(500)]) as server:    # replies, in order
        home.settings.write_text(server.settings_toml())                         # all four roles that write
        ...
        assert "the page's words" in server.requests[0].exhibits["Exhibit's label"]

    server.replies = lambda request: {"quote": request.exhibits["p1"][:40]}      # or a function of the request

A reply is a dict or a pydantic model (sent as JSON), a string (sent as it is), a `Status`, or a `Body`. When a list
runs out, the server answers HTTP 500. A reply of the wrong shape is asked for once more, which takes the next one.

`server.settings_toml("judge", local=False, steps=1)` names the roles and sets any key of `[models.ROLE]`; with
`local=False` the server stands for a hosted one. The text holds tables, so put it after any top-level settings. Each
role's model is named `test-ROLE`.

A `Request` has `role`, `task` (the system message), `exhibits` (label to text), `text` (every message), `shape` (the
name of the class asked for), `images`, `headers` and the raw `body`.

At `/embeddings` a reply is a list of vectors, and at `/rerank` a list of scores. `/messages` answers as Anthropic does.

Replies are cached in the store, so the same request reaches the server once. Tests that share a store and want another
reply to it call `forget(home)`, or start a new server: the address is part of the cache's key.
"""

import json
import re
import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import BaseModel

CHAT_ROLES = ("extract", "vision", "synthesise", "judge")


@dataclass
class Status:
    code: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)


@dataclass
class Body:
    """The whole response, in place of a well-formed one."""

    content: object


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    def _parts(self, *roles):
        for message in self.body.get("messages", []):
            if not roles or message["role"] in roles:
                content = message["content"]
                yield from [{"text": content}] if isinstance(content, str) else content

    def _text(self, *roles):
        return "\n".join(part["text"] for part in self._parts(*roles) if "text" in part)

    @property
    def role(self):
        return self.body["model"].removeprefix("test-")

    @property
    def text(self):
        return self._text()

    @property
    def task(self):
        return self._text("system", "developer")

    @property
    def shape(self):
        return json.loads(self.task.splitlines()[-1])["title"]

    @property
    def exhibits(self):
        found = re.findall(r'<(exhibit-\w{16}) label=("[^\n]*")>\n(.*?)\n</\1>', self._text("user"), re.S)
        return {json.loads(label): text for _, label, text in found}

    @property
    def images(self):
        return [part["image_url"]["url"] for part in self._parts() if "image_url" in part]


def _as_text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply)


def completion(request, reply, finish_reason="stop"):
    text = _as_text(reply)
    sent, received = len(request.text) // 4, len(text) // 4
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": request.body["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received},
    }


def _message(request, reply):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [{"type": "text", "text": _as_text(reply)}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": len(request.text) // 4, "output_tokens": len(_as_text(reply)) // 4},
    }


def _embeddings(request, vectors):
    data = [{"object": "embedding", "index": place, "embedding": vector} for place, vector in enumerate(vectors)]
    return {"object": "list", "model": request.body["model"], "data": data}


def _ranking(_, scores):
    results = [{"index": place, "relevance_score": score} for place, score in enumerate(scores)]
    return {"results": sorted(results, key=lambda result: -result["relevance_score"])}


_ENDPOINTS = {"completions": completion, "messages": _message, "embeddings": _embeddings, "rerank": _ranking}


def forget(home):
    shutil.rmtree(home.cache / "replies", ignore_errors=True)


class ModelServer:
    def __init__(self, replies=()):
        self.replies = replies if callable(replies) else list(replies)
        self.requests = []
        self._errors = []

    def __enter__(self):
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                headers = {name.lower(): value for name, value in self.headers.items()}
                status, extra, content = respond(Request(self.path, headers, body))
                data = content if isinstance(content, bytes) else json.dumps(content).encode()
                with suppress(ConnectionError):  # The client may have stopped waiting.
                    self.send_response(status)
                    for name, value in {
                        "Content-Type": "application/json",
                        "Content-Length": len(data),
                        **extra,
                    }.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(data)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]

    def settings_toml(self, *roles, **settings):
        tables = {role: {"model": f"test-{role}", "base_url": self.url, **settings} for role in roles or CHAT_ROLES}
        return "".join(
            f"\n[models.{role}]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in table.items())
            for role, table in tables.items()
        )

    def _next(self, request):
        if not callable(self.replies):
            return self.replies.pop(0) if self.replies else Status(500, "no reply is left")
        try:
            return self.replies(request)
        except Exception as error:  # noqa: BLE001  A fault in the script fails the test when the server closes.
            self._errors.append(error)
            return Status(500)

    def _respond(self, request):
        self.requests.append(request)
        match reply := self._next(request):
            case Status():
                return reply.code, reply.headers, {"error": {"message": reply.message}}
            case Body():
                return 200, {}, reply.content
            case BaseModel():
                reply = reply.model_dump_json()
        return 200, {}, _ENDPOINTS[request.path.partition("?")[0].rpartition("/")[2]](request, reply)
