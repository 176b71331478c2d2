"""GDELT's article lists and timelines. A day that a file does not cover gives no row, and never a zero."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from assay.model import press
from assay.model.errors import Unreadable
from assay.model.press import PressCount
from assay.parsers.content import Content, one_line
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.sieve import Claim, RawRow, Skip

_OPENING = re.compile(r'\{\s*"(?:query_details|timeline|articles)"\s*:')
_SIGNS = re.compile(r'"(?:seendate|query_details|series)"\s*:|^\{\s*"(?:articles|timeline)"\s*:\s*\[\s*\]\s*\}\s*$')
_OPERATOR = re.compile(r'(?<!\S)-?\w+:(?:"[^"]*"|\S+)')
_DAY = timedelta(days=1)
_DEFAULT_ARTICLES = 75


def _recognises(content: Content) -> bool:
    if press.REFUSAL.match(content.head):
        raise Unreadable("it is GDELT's refusal (one request in five seconds), and no count. Download it again")
    if complaint := press.COMPLAINT.match(content.head):
        raise Unreadable(f"it is GDELT's rejection of the query, and no count: {one_line(complaint[1])}")
    return bool(_OPENING.match(content.head) and _SIGNS.search(content.head))


def _parse(source: Source) -> Iterator[Draft]:
    try:
        body = press.decoded(source.content.text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"truncated or malformed JSON: {error}") from None
    draft = Draft(source, "press")
    known, is_list = draft.metadata, "articles" in body
    asked = {name.lower(): value for name, value in parse_qsl(urlsplit(known.url or "").query)}
    query = asked.get("query") or body.get("query_details", {}).get("title", "")
    topic = known.company or one_line(_OPERATOR.sub("", query).replace('"', "")) or None
    records = body["articles"] if is_list else _points(body)
    whole = set() if is_list and _is_cut(len(records), asked) else _whole_days(records, asked)

    def read(row: RawRow) -> None:
        record, seen = row.values, _seen(row.values)
        if is_list:
            url, title = one_line(record["url"]), one_line(record.get("title") or "")
            claim = Claim(url, "url", url)
            counted = {"articles": 1, "monitored": None, "headline": title or None, "article_url": url}
        else:
            claim = Claim(seen, "value", record["value"])
            counted = {"articles": record["value"], "monitored": record["norm"], "headline": None, "article_url": None}
            if not float(record["norm"]):
                raise Skip  # GDELT was down.
        draft.doubt_future(day := draft.row_dated(seen.date()))
        about = {"subject": known.subject, "topic": topic, "day": day, "whole_day": day in whole}
        draft.add(PressCount, claim, locator=draft.row_locator(), valid_from=day, **about, **counted)

    rows = [RawRow(str(number), record, _worded(record)) for number, record in enumerate(records, 1)]
    fields = ("url", "title", "seendate") if is_list else ("date", "value", "norm")
    draft.read(PressCount, rows, read, rows_in=len(records), fields=fields)
    if known.cik or known.ticker:  # A bare name may be a drug's.
        draft.identify()
    if not records:
        draft.notes.append("is an empty answer, which gives no day a count")
    elif not (known.subject or topic):
        draft.notes.append("does not say whose it is. Give --ticker, or --company with a company's or a drug's name")
    elif is_list and len(records) >= press.MOST_ARTICLES:
        draft.notes.append(f"is cut at GDELT's {press.MOST_ARTICLES} articles, so its counts are lower bounds")
    draft.title = f"Press on {topic or known.ticker}" if topic or known.ticker else None
    yield draft


def _points(body: dict[str, Any]) -> list[Any]:
    lines = body.get("timeline", [])
    if others := [line["series"] for line in lines if line["series"] != "Article Count"]:
        raise Unreadable(f"it is a timeline of {others[0]}, which counts no articles. Ask with mode=timelinevolraw")
    points = [point for line in lines for point in line["data"]]
    steps = [later - earlier for earlier, later in pairwise(_moments(points))]
    stated = body.get("query_details", {}).get("date_resolution")
    if stated in ("week", "month", "year") or (not stated and steps[1:] and min(steps) >= 7 * _DAY):
        raise Unreadable("its points are longer than a day. Ask for a shorter window")
    return points


def _is_cut(articles: int, asked: dict[str, str]) -> bool:
    """Without its address, a list of a round length may have been asked to stop there."""
    if "query" in asked:
        return articles >= min(int(asked.get("maxrecords", _DEFAULT_ARTICLES)), press.MOST_ARTICLES)
    return articles >= press.MOST_ARTICLES or articles % 5 == 0


def _whole_days(records: list[Any], asked: dict[str, str]) -> set[date]:
    """The first and last may be parts of days, unless the address says that the window held them."""
    days = sorted({moment.date() for moment in _moments(records)})
    whole = set(days[1:-1])
    with suppress(KeyError, ValueError):
        start, end = (datetime.strptime(asked[f"{edge}datetime"], "%Y%m%d%H%M%S") for edge in ("start", "end"))
        whole |= {day for day in days if start <= datetime.combine(day, time()) <= end - _DAY + timedelta(seconds=1)}
    return whole


def _moments(records: list[Any]) -> list[datetime]:
    moments = set()
    for record in records:
        with suppress(KeyError, ValueError, TypeError, AttributeError):  # Its row is quarantined when it is read.
            moments.add(_seen(record))
    return sorted(moments)


def _seen(record: dict[str, Any]) -> datetime:
    stamp = record["seendate" if "url" in record else "date"]
    return datetime.strptime(re.sub(r"[-:TZ ]", "", stamp), "%Y%m%d%H%M%S")


def _worded(record: Any) -> str:
    kept = ("date", "value", "norm", "seendate", "title", "url")
    cells = [f"{name}: {record[name]}" for name in kept if name in record] if isinstance(record, dict) else [record]
    return one_line(" | ".join(map(str, cells))).encode(errors="replace").decode()


PARSER = Parser("gdelt", "1", _recognises, _parse)
