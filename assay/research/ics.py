"""Catalysts as an iCalendar file (RFC 5545)."""

from datetime import UTC, date, timedelta

from icalendar import Calendar, Event, Timezone

from assay.store.snapshot import Row

_EPOCH = date(1970, 1, 1)


def as_ics(catalysts: list[Row]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//Assay//Catalysts//EN")
    calendar.add("version", "2.0")
    for row in catalysts:
        calendar.add_component(_event(row))
    if not catalysts:
        # A calendar must have a component.
        calendar.add_component(Timezone.from_tzid("UTC"))
    return bytes(calendar.to_ical())


def _event(row: Row) -> Event:
    is_day = row["date_precision"] == "day"
    summary = ": ".join(filter(None, [row["ticker"] or row["company"], row["description"]]))
    details = [
        f"Date: {row['date_words']} ({row['basis']}, confidence {row['confidence']})",
        row["quote"] and f"“{row['quote']}”",
        f"{row['citation']}, {row['locator']} [{row['claim_class']}]",
    ]
    properties = {
        "uid": f"{row['catalyst_id']}@assay",
        # A calendar replaces an event that it has only with one of a higher sequence.
        "sequence": (row["published_at"] - _EPOCH).days,
        "dtstamp": row["retrieved_at"].astimezone(UTC),
        "dtstart": row["earliest_date"],
        "dtend": row["latest_date"] + timedelta(days=1),  # The end is exclusive.
        "summary": summary if is_day else f"{summary} ({row['date_words']})",
        "description": "\n".join(filter(None, details)),
        "categories": [row["event_type"]],
        "status": "CONFIRMED" if is_day and row["basis"] == "agency" else "TENTATIVE",
        "transp": "TRANSPARENT",
    }
    event = Event()
    for name, value in properties.items():
        event.add(name, value)
    if row["source_url"].startswith("http"):
        event.add("url", "".join(row["source_url"].split()))
    return event
