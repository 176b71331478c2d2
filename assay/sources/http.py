"""The one HTTP layer. A fetch gives data, gives None for a confirmed empty answer, or raises `QueryFailed`."""

import io
import json
import logging
import math
import re
import ssl
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, ClassVar, NamedTuple, TypeVar, cast
from urllib.parse import quote_plus, urlsplit

import httpx
from lxml import etree
from tenacity import RetryCallState, Retrying, wait_exponential

from assay.model.errors import AssayError
from assay.model.services import SERVED_BY, Services
from assay.model.time import now
from assay.sources import log
from assay.sources.pace import DAY, Closed, Limit, Pace

T = TypeVar("T")

USER_AGENT = "Assay"
INTERRUPTED = "the pass was interrupted"
MB = 2**20
# What reading a body raises when it is cut short, or is not the thing that was asked for.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, EOFError, zipfile.BadZipFile, zlib.error, etree.LxmlError)

_HEAD_BYTES = 8192
_DOWNLOAD_BYTES = 8192 * MB
_SILENCES_IN_AN_OUTAGE = 10


class QueryFailed(AssayError):
    """The service did not answer the question. That says nothing of whether there is data."""


class Refused(QueryFailed):
    """The service wants no more requests for now."""


class BadQuery(QueryFailed):
    """The service turned down this question, and would answer another."""


class _Passing(QueryFailed):
    """Worth another attempt."""


class Silence(_Passing):
    """No answer came."""


class Download(NamedTuple):
    url: str
    body: bytes

    @property
    def name(self) -> str:
        return urlsplit(self.url).path.rpartition("/")[2]


@dataclass(frozen=True)
class Reply:
    url: str
    """Less any key."""
    status: int
    headers: httpx.Headers
    head: str
    """The start of the body, which is enough to tell a refusal."""
    file: IO[bytes]
    landed_at: str
    """The path to which any redirects led."""

    @property
    def body(self) -> bytes:
        self.file.seek(0)
        return self.file.read()

    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    """One pass over one service, safe to share among threads. A subclass gives its limits and reads its answers."""

    name: ClassVar[str]
    threads: ClassVar[int] = 4
    """Enough requests at once to reach the limit."""

    def __init__(self, services: Services, logs: Path, cache: Path) -> None:
        self.services = services
        self.cache = cache / self.name
        self.cache.mkdir(parents=True, exist_ok=True)
        self.deadline = math.inf
        """On the monotonic clock. No retry starts after it."""
        self._logs = logs
        self._stopped: str | None = None
        self._silences = 0
        self._http = _session({"User-Agent": USER_AGENT} | self.headers(), services.timeout_seconds)
        service = SERVED_BY.get(self.name, self.name)
        rate = services.requests_per_second.get(service)
        host = quote_plus(httpx.URL(self.base).netloc)
        self._pace = Pace(
            services.pace_folder.expanduser() / f"{service}-{host}.sqlite",
            [Limit(rate, 1)] if rate else self.limits(),
        )

    @property
    def base(self) -> str:
        return self.services.base(self.name)

    def limits(self) -> Sequence[Limit]:
        raise NotImplementedError

    def headers(self) -> dict[str, str]:
        return {}

    def key(self) -> str | None:
        """The secret that must appear in no URL, error or log."""
        return None

    def refuses(self, reply: Reply) -> bool:
        """Whether this is a refusal, though its status is not 429."""
        return False

    def denies_having(self, reply: Reply) -> bool:
        """Whether this is the service's own word that there is no such thing. A bare 404 could be anyone's."""
        return False

    def rejects(self, reply: Reply) -> bool:
        """Whether this is the service's own word that the question is at fault."""
        return False

    def tries_again(self, failure: BaseException, attempts: int) -> bool:
        return isinstance(failure, _Passing) and attempts <= self.services.retries

    def send(self, request: httpx.Request) -> httpx.Response:
        return self._http.send(request, stream=True, follow_redirects=True)

    def stop(self, reason: str) -> None:
        """Send nothing more, and break off what is being received."""
        self._stopped = self._stopped or reason

    def close(self) -> None:
        self._http.close()
        self._pace.close()

    def require(self, url: str, read: Callable[[Reply], T], *, large: bool = False) -> T:
        """Fetch what the service itself has pointed to, so that its absence is a failure and not an answer."""
        return cast(T, self.get(url, read, required=True, large=large))

    def get(
        self,
        url: str,
        read: Callable[[Reply], T | None],
        *,
        request: str | None = None,
        required: bool = False,
        large: bool = False,
    ) -> T | None:
        """`read` returns None for an empty answer, and raises for a damaged one, which is then fetched again.

        `request` names the question in the log, where its URL changes by the day. A `large` body goes to disk.
        """
        shown, retrying = self._redact(url), self._retrying()

        def attempt() -> T | None:
            with TemporaryFile(dir=self.cache) if large else io.BytesIO() as file:
                most = _DOWNLOAD_BYTES if large else self.services.max_response_mb * MB
                found = self._judge(self._receive(url, file, most), read)
            if found is None and required:
                raise QueryFailed("the service should have this, and says that it does not")
            return found

        def record(outcome: log.Outcome, reason: str | None = None) -> None:
            told = {"reason": reason, "attempts": retrying.statistics["attempt_number"], "request": request}
            log.record(self._logs, log.Fetch(at=now(), source=self.name, url=shown, outcome=outcome, **told))

        try:
            found = retrying(attempt)
        except Closed as closed:
            self.stop(str(closed))
            if retrying.statistics["attempt_number"] > 1:
                record("query_failed", f"an attempt failed, and then {closed}")
            raise Refused(str(closed)) from None
        except QueryFailed as failure:
            record("query_failed", reason := self._redact(str(failure)))
            self._silences += isinstance(failure, Silence)
            if self._silences >= _SILENCES_IN_AN_OUTAGE:
                self.stop(f"{self._silences} requests in a row had no answer")
            kind = type(failure) if isinstance(failure, Refused | BadQuery) else QueryFailed
            raise kind(f"{reason} ({shown})") from None
        record("not_found" if found is None else "data")
        return found

    def _retrying(self) -> Retrying:
        def again(state: RetryCallState) -> bool:
            failure = state.outcome.exception() if state.outcome else None
            return bool(failure and self.tries_again(failure, state.attempt_number))

        return Retrying(
            retry=again,
            stop=lambda _: time.monotonic() > self.deadline,
            wait=wait_exponential(self.services.backoff_seconds, max=30),
            reraise=True,
        )

    def _receive(self, url: str, file: IO[bytes], most: float) -> Reply:
        with _as_failures():
            self._check_stopped()
            with self._pace.turn():
                self._check_stopped()
                response = self.send(self._http.build_request("GET", url))
            self._silences = 0
            with closing(response):
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if file.tell() > most:
                        raise QueryFailed(f"the response is larger than {most / MB:g} MB")
                    if self._stopped and file.tell() > MB:
                        raise Refused(f"broken off: {self._stopped}")
        file.seek(0)
        head = file.read(_HEAD_BYTES).decode(errors="replace")
        return Reply(self._redact(url), response.status_code, response.headers, head, file, response.url.path)

    def _judge(self, reply: Reply, read: Callable[[Reply], T | None]) -> T | None:
        if reply.status == httpx.codes.TOO_MANY_REQUESTS or self.refuses(reply):
            asked = reply.headers.get("Retry-After", "")
            self._pace.cool_down(max(self.services.cool_down_seconds, min(int(asked), DAY) if asked.isdecimal() else 0))
            reason = f"refused with {self._gist(reply)}"
            self.stop(f"{reason} ({reply.url})")
            raise Refused(reason)
        if self.denies_having(reply):
            return None
        if self.rejects(reply):
            raise BadQuery(f"the query was rejected with {self._gist(reply)}")
        if reply.status != httpx.codes.OK:
            raise (_Passing if httpx.codes.is_server_error(reply.status) else QueryFailed)(self._gist(reply))
        try:
            return read(reply)
        except DAMAGE as error:
            raise _Passing(f"damaged or unexpected body: {error}") from None

    def _check_stopped(self) -> None:
        if self._stopped:
            raise Closed(self._stopped)

    def _gist(self, reply: Reply) -> str:
        head = self._redact(reply.head)
        title = re.search(r"<title>([^<]+)", head, re.I)
        words = "".join(filter(str.isprintable, " ".join((title[1] if title else head).split())))
        return f"status {reply.status}: {words[:120]}".removesuffix(": ")

    def _redact(self, text: str) -> str:
        key = self.key()
        return text.replace(key, "REDACTED").replace(quote_plus(key), "REDACTED") if key else text


def with_query(url: str, **parameters: str | int | None) -> str:
    return str(httpx.URL(url, params={name: value for name, value in parameters.items() if value is not None}))


def post_json(url: str, body: object, headers: Mapping[str, str] | None = None, *, timeout: float = 20) -> None:
    """Deliver to a webhook, in one attempt: a second could deliver twice. The URL is a password, and is not shown."""
    try:
        with (
            _as_failures(),
            _session({"User-Agent": USER_AGENT, **(headers or {})}, timeout) as http,
            http.stream("POST", url, json=body) as response,
        ):
            if not response.is_success:
                raise QueryFailed(f"status {response.status_code}")
    except QueryFailed as failure:
        raise AssayError(f"the webhook at {urlsplit(url).hostname}/REDACTED failed: {failure}") from None


def _session(headers: Mapping[str, str], timeout: float) -> httpx.Client:
    # At its default level, httpx would hand each whole URL to whatever collects the process's logs.
    logging.getLogger("httpx").setLevel(logging.WARNING)
    return httpx.Client(headers=headers, timeout=timeout, verify=_trusted())


@cache
def _trusted() -> ssl.SSLContext:
    """Loading the certificates takes longer than most polls."""
    return httpx.create_ssl_context()


@contextmanager
def _as_failures() -> Iterator[None]:
    try:
        yield
    except httpx.TimeoutException:
        raise Silence("timed out") from None
    except httpx.ConnectError as error:
        raise Silence(f"cannot connect: {error}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _Passing(f"the exchange broke off: {error}") from None
