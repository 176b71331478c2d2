"""GDELT DOC 2.0: how often the world's press names something."""

import json
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from assay.model import press
from assay.sources.extra import Extra, phrase
from assay.sources.http import Download, Reply, with_query
from assay.sources.pace import Limit


class Answer(NamedTuple):
    rows: list[dict[str, Any]]
    """A timeline's points, or articles."""
    file: Download


class Gdelt(Extra):
    name = "gdelt"

    @property
    def allowance(self) -> float:
        return self.services.gdelt_seconds

    def limits(self) -> list[Limit]:
        return [Limit(1, 5)]

    def refuses(self, reply: Reply) -> bool:
        return bool(press.REFUSAL.match(reply.head))

    def rejects(self, reply: Reply) -> bool:
        """It complains in a sentence, which it calls HTML. A proxy's page has markup."""
        is_prose = "html" in reply.headers.get("Content-Type", "") and reply.head.lstrip()[:1].isalpha()
        return reply.status == 200 and (is_prose or bool(press.COMPLAINT.match(reply.head)))

    def timeline(self, name: str, start: datetime, end: datetime) -> Answer | None:
        return self._ask(name, start, end, mode="timelinevolraw")

    def articles(self, name: str, start: datetime, end: datetime) -> Answer | None:
        """There is no paging: a list of `MOST_ARTICLES` is cut, and its window must be split."""
        return self._ask(name, start, end, mode="artlist", maxrecords=str(press.MOST_ARTICLES))

    def _ask(self, name: str, start: datetime, end: datetime, **how: str) -> Answer | None:
        # GDELT turns down a short word in quotes, and a dash outside them.
        query = name if name.isalnum() else phrase(name)

        def read(reply: Reply) -> Answer | None:
            body = press.decoded(reply.body.decode(errors="replace"))
            if body in ({}, []):
                return None
            rows = body["articles"] if "maxrecords" in how else [p for line in body["timeline"] for p in line["data"]]
            if not rows:
                return None
            # A list does not say what was asked, and two subjects with the same list must not share one file.
            named = json.dumps({"query_details": {"title": query}} | body).encode()
            return Answer([dict(row) for row in rows], Download(reply.url, named))

        last = end - timedelta(seconds=1)
        window = {"startdatetime": f"{start:%Y%m%d%H%M%S}", "enddatetime": f"{last:%Y%m%d%H%M%S}"}
        url = with_query(f"{self.base}/api/v2/doc/doc", query=query, format="json", **how, **window)
        return self.get(url, read, request=f"{how['mode']} of {name}")
