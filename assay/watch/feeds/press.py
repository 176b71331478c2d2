"""Daily press counts for each company and drug, and the articles behind a spike.

One request covers three months, so a long watchlist can take many passes to go round and still lose no day.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from functools import partial
from statistics import median

from assay.model.identifiers import short_name
from assay.model.press import MOST_ARTICLES
from assay.sources.gdelt import Answer, Gdelt
from assay.watch.feeds.cursors import Mark
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival

_DAY = timedelta(days=1)
_REACH = 89 * _DAY
# GDELT counts a week or less by the hour, and a spike needs ordinary days beside it.
_SHORTEST = 10 * _DAY
_SPIKE_ARTICLES, _SPIKE_TIMES = 10, 3
_NARROWEST = timedelta(hours=6)


def polls(sweep: Sweep) -> Iterator[Poll]:
    """What was added last comes first, as a command has time for only a few."""
    subjects: list[tuple[str, str | None]] = [(drug.name, None) for drug in reversed(sweep.watchlist.drugs)]
    for company in reversed(sweep.watchlist.companies):
        # GDELT turns down a word as short as GSK.
        subjects.append((name if len(name := short_name(company.name)) > 3 else company.name, company.cik))
    for name, cik in subjects:
        if sweep.cursors["gdelt"].is_due(name, sweep.began.astimezone(UTC).date()):
            gdelt = sweep.client(Gdelt)
            yield Poll(name, gdelt, partial(_count, sweep, gdelt, name, cik))


def _count(sweep: Sweep, gdelt: Gdelt, name: str, cik: str | None) -> Found:
    end = datetime.combine(sweep.began.astimezone(UTC), time())
    last = sweep.cursors["gdelt"].day(name)
    new_from = max(datetime.combine(last, time()), end - _REACH) if last else end - _REACH
    if timeline := gdelt.timeline(name, min(new_from, end - _SHORTEST), end):
        yield from _kept(sweep, timeline, f"{name} timeline {end:%F}", cik)
        if last and (day := _spike(timeline, new_from)):
            yield partial(_list, sweep, gdelt, name, cik, day, day + _DAY)
    yield Mark(name, f"{end:%F}")


def _spike(timeline: Answer, new_from: datetime) -> datetime | None:
    counts: Counter[str] = Counter()
    for point in timeline.rows:
        counts[point["date"][:8]] += int(point["value"])
    bar = max(_SPIKE_ARTICLES, _SPIKE_TIMES * median(counts.values()))
    days = (day for day, count in counts.most_common() if count >= bar and day >= f"{new_from:%Y%m%d}")
    return next(map(datetime.fromisoformat, days), None)


def _list(sweep: Sweep, gdelt: Gdelt, name: str, cik: str | None, start: datetime, end: datetime) -> Found:
    if listed := gdelt.articles(name, start, end):
        yield from _kept(sweep, listed, f"{name} articles {start:%F %H} to {end:%F %H}", cik)
        if len(listed.rows) >= MOST_ARTICLES and end - start > _NARROWEST:
            middle = start + (end - start) / 2
            yield from (partial(_list, sweep, gdelt, name, cik, *half) for half in ((start, middle), (middle, end)))


def _kept(sweep: Sweep, answer: Answer, title: str, cik: str | None) -> Found:
    return [] if sweep.holds(answer.file) else [arrival(f"{title.replace('/', ' ')}.json", answer.file, cik=cik)]
