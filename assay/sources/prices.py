"""Daily prices: Yahoo without a key, and Tiingo with one.

Each gives its own format, cut to the days that were asked for. A reply also holds the day's unfinished bar and, from
Yahoo, a live quote. Kept whole, it would store a price that is no close, and differ on every fetch.
"""

import json
import re
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple
from urllib.parse import quote
from zoneinfo import ZoneInfo

from assay.model.errors import AssayError
from assay.model.time import NEW_YORK, now
from assay.sources.http import Client, Download, Reply, with_query
from assay.sources.pace import HOUR, Limit

# The exchanges close at 16:00, and the services have their final prices by then.
_SETTLED = time(18)


class Closes(NamedTuple):
    file: Download
    extension: str
    last_day: date


def last_closed_day(moment: datetime) -> date:
    """The latest weekday whose prices are final. If it was a holiday, the service says so by having none."""
    local = moment.astimezone(NEW_YORK)
    day = local.date() - timedelta(days=local.time() < _SETTLED)
    return day - timedelta(days=max(day.isoweekday() - 5, 0))


class Prices(Client):
    threads = 2

    def closes(self, ticker: str, first: date, last: date) -> Closes | None:
        """None if the service does not know the ticker, or has no close on those days."""
        raise NotImplementedError


class Yahoo(Prices):
    name = "yahoo"

    def limits(self) -> list[Limit]:
        """None is published, as the API is unofficial."""
        return [Limit(2, 1)]

    def refuses(self, reply: Reply) -> bool:
        return bool(re.match(r"(?:Edge: )?Too Many Requests", reply.head))

    def denies_having(self, reply: Reply) -> bool:
        if reply.status == 400:  # The days precede the listing, or follow the delisting.
            return "Data doesn't exist" in reply.head
        return reply.status == 404 and bool(re.match(r'\s*{\s*"chart"\s*:\s*{\s*"result"\s*:\s*null', reply.head))

    def closes(self, ticker: str, first: date, last: date) -> Closes | None:
        def read(reply: Reply) -> Closes | None:
            [chart] = reply.json()["chart"]["result"]
            zone = ZoneInfo(chart["meta"]["exchangeTimezoneName"])
            bars = chart["indicators"]["quote"][0]
            days = [datetime.fromtimestamp(moment, zone).date() for moment in chart.get("timestamp", [])]
            places = {day: n for n, day in enumerate(days) if first <= day <= last and bars["close"][n] is not None}
            if not places:
                return None

            def cut(column: list[Any]) -> list[Any]:
                return [column[place] for place in places.values()]

            kept = {
                "meta": {name: chart["meta"].get(name) for name in ("symbol", "currency", "exchangeTimezoneName")},
                "timestamp": cut(chart["timestamp"]),
                "events": chart.get("events", {}),
                "indicators": {"quote": [{name: cut(column) for name, column in bars.items()}]},
            }
            body = json.dumps({"chart": {"result": [kept]}}, sort_keys=True).encode()
            return Closes(Download(reply.url, body), "json", max(places))

        # Closes come divided by every later split, and a reply lists only the splits in its range. So it runs to now.
        start, end = int(datetime.combine(first, time.min, NEW_YORK).timestamp()), int(now().timestamp())
        chart = f"{self.base}/v8/finance/chart/{quote(ticker)}"
        return self.get(
            with_query(chart, period1=start, period2=end, interval="1d", events="split"), read, request=chart
        )


class Tiingo(Prices):
    name = "tiingo"

    def key(self) -> str | None:
        return self.services.credential("tiingo_key")

    def headers(self) -> dict[str, str]:
        if not self.key():
            raise AssayError("Tiingo needs a key. Set ASSAY_TIINGO_KEY, or tiingo_key under [sources] in assay.toml")
        return {"Authorization": f"Token {self.key()}"}

    def limits(self) -> list[Limit]:
        """The free plan's."""
        return [Limit(50, HOUR)]

    def refuses(self, reply: Reply) -> bool:
        # A key that is turned down for one ticker will be for all.
        return "run over your" in reply.head or reply.status in (401, 403)

    def denies_having(self, reply: Reply) -> bool:
        return reply.status in (200, 404) and bool(re.search(r"Ticker \S+ not found", reply.head))

    def closes(self, ticker: str, first: date, last: date) -> Closes | None:
        def read(reply: Reply) -> Closes | None:
            if reply.body.strip() == b"[]":
                return None
            header, *lines = reply.body.decode().strip().splitlines()
            if not header.startswith("date,close,") or any(line.count(",") != header.count(",") for line in lines):
                raise ValueError("it is not a whole table of prices")
            # A date is a label, and is not converted to any zone.
            rows = {day: line for line in lines if first <= (day := date.fromisoformat(line[:10])) <= last}
            body = "".join(f"{line}\n" for line in [header, *rows.values()]).encode()
            return Closes(Download(reply.url, body), "csv", max(rows)) if rows else None

        prices = f"{self.base}/tiingo/daily/{quote(ticker)}/prices"
        return self.get(with_query(prices, startDate=str(first), format="csv"), read, request=prices)


PROVIDERS: dict[str, type[Prices]] = {"yahoo": Yahoo, "tiingo": Tiingo}
