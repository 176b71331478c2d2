"""A source that a store can do without. Its failure costs seconds, and is not repeated on every pass."""

import math
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import httpx

from assay.model.services import Services
from assay.model.time import now
from assay.sources.http import INTERRUPTED, BadQuery, Client, QueryFailed, Refused, Reply, Silence
from assay.sources.log import Standing
from assay.sources.pace import DAY

T = TypeVar("T")


class Extra(Client):
    threads = 1

    def __init__(self, services: Services, logs: Path, cache: Path) -> None:
        super().__init__(services, logs, cache)
        self._standing = Standing.read(logs, self.name, self.base)
        if (until := self._standing.rests_until) and until > now():
            self.stop(f"it failed, and is left alone until {until.astimezone():%F %H:%M %Z}")

    @property
    def allowance(self) -> float:
        """The seconds for which it may keep a command waiting."""
        return self.services.extras_seconds

    def get(self, url: str, read: Callable[[Reply], T | None], **how: Any) -> T | None:
        """Any failure but that of one question ends the service's part in the pass, and so is raised as `Refused`."""
        if self._stopped:
            raise Refused(self._stopped)
        try:
            found = super().get(url, read, **how)
        except BadQuery:
            raise
        except QueryFailed as failure:
            if self._stopped == INTERRUPTED:
                raise
            rest = min(self.services.extras_rest_seconds * 2 ** min(self._standing.failures, 20), DAY)
            self._stand(failures=self._standing.failures + 1, rests_until=now() + timedelta(seconds=rest))
            self.stop(str(failure))
            raise Refused(str(failure)) from None
        if not self._standing.answered:
            self._stand(answered=True)
        return found

    def tries_again(self, failure: BaseException, attempts: int) -> bool:
        worth_it = self._standing.answered and attempts == 1 and not isinstance(failure, Silence)
        return worth_it and super().tries_again(failure, attempts)

    def send(self, request: httpx.Request) -> httpx.Response:
        """A timeout covers neither the look-up of a name nor all of its addresses together, so a thread does."""
        if self._standing.answered or self.deadline < math.inf:
            return super().send(request)
        send, answer = super().send, Future[httpx.Response]()

        def ask() -> None:
            try:
                answer.set_result(send(request))
            except Exception as error:  # noqa: BLE001 - `result` raises it
                answer.set_exception(error)

        threading.Thread(target=ask, daemon=True).start()
        try:
            return answer.result(self.services.extras_timeout_seconds)
        except TimeoutError:
            raise Silence(f"no answer in {self.services.extras_timeout_seconds:g} s (extras_timeout_seconds)") from None

    def _stand(self, **how: Any) -> None:
        self._standing = Standing(base=self.base, **how)
        self._logs.mkdir(parents=True, exist_ok=True)
        self._standing.write(self._logs, self.name)


def phrase(name: str) -> str:
    """A name in quotes, with nothing in it that a query language could take for syntax."""
    return '"' + re.sub(r"[^\w-]+", " ", name).strip() + '"'


def words(text: str) -> str:
    """The same for MK-3475 and mk3475. It has a space at each end, so that `in` finds whole words."""
    return " " + " ".join(re.findall(r"\d+|[^\W\d_]+", text.casefold())) + " "
