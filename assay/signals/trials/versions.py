"""From the captures of a study to its versions, and to what changed between them."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import pandas as pd

from assay.model.trials import LABELS, TYPES, Trial, TrialChange, stated
from assay.signals.findings import as_frame
from assay.signals.timelines import records

Capture = dict[str, Any]

# Each of these is said of another field, and is dropped when that one changes.
_QUALIFIERS = TYPES | {"status": "why_stopped", "sponsor": "sponsor_class"}
_FIELDS = list(dict.fromkeys([*LABELS, *_QUALIFIERS.values()]))
_TRACKED = ("status", "enrollment", "primary_completion_date", "results_posted_on")


class _Version(NamedTuple):
    latest: Capture
    fullest: Capture
    sources: dict[str, Capture]
    """The capture that last gave each field."""

    def said(self, field: str) -> Any:
        return self.sources[field][field] if field in self.sources else None


def trials(studies: pd.DataFrame) -> pd.DataFrame:
    return as_frame(
        Trial,
        (
            _trial(version, following)
            for versions in _histories(studies)
            for version, following in zip(versions, [*versions[1:], None], strict=True)
        ),
    )


def trial_changes(studies: pd.DataFrame) -> pd.DataFrame:
    pairs = (pair for versions in _histories(studies) for pair in pairwise(versions))
    return as_frame(TrialChange, (change for old, new in pairs for change in _changes(old, new)))


def _histories(studies: pd.DataFrame) -> Iterator[list[_Version]]:
    captures = sorted(map(_capture, records(studies)), key=_precedence)
    for _, of_study in groupby(captures, itemgetter("nct_id")):
        days: dict[Any, _Version] = {}
        version = None
        for capture in of_study:
            days[capture["valid_from"]] = version = _updated(version, capture)
        yield list(days.values())


def _capture(row: Capture) -> Capture:
    return row | {
        "valid_from": pd.Timestamp(row["valid_from"]),
        "title": None if row["title"] == row["nct_id"] else row["title"],
        "enrollment": None if row["enrollment"] is None else int(row["enrollment"]),
        "results_posted_on": row["results_posted_on"] and pd.Timestamp(row["results_posted_on"]).date(),
    }


def _fullness(capture: Capture) -> tuple[bool, int]:
    return capture["is_whole"], 0 if capture["is_whole"] else sum(capture[field] is not None for field in _FIELDS)


def _precedence(capture: Capture) -> tuple[Any, ...]:
    """Of one day's captures the fullest has the last word, then the one that was served last."""
    served = str(capture["captured_on"] or "")
    return *itemgetter("nct_id", "valid_from", "is_dated")(capture), _fullness(capture), served, capture["doc_id"]


def _updated(version: _Version | None, capture: Capture) -> _Version:
    given = {field: capture for field in _FIELDS if capture[field] is not None}
    if not version or (capture["is_whole"] and capture["is_dated"]):
        return _Version(capture, capture, given)
    if not capture["is_dated"]:
        # It may be of any age, so it only fills gaps.
        for field, qualifier in _QUALIFIERS.items():
            if version.said(field) not in (None, capture[field]):
                given.pop(qualifier, None)
        return version._replace(
            latest=version.latest | {"valid_from": capture["valid_from"]}, sources=given | version.sources
        )
    stale = [qualifier for field, qualifier in _QUALIFIERS.items() if capture[field] not in (None, version.said(field))]
    kept = {field: source for field, source in version.sources.items() if field not in stale}
    return _Version(capture, max(capture, version.fullest, key=_fullness), kept | given)


def _trial(version: _Version, following: _Version | None) -> Trial:
    latest, fullest = version.latest, version.fullest
    said = {field: version.said(field) for field in _FIELDS}
    is_as_it_was = all(fullest[field] == value for field, value in said.items())
    return Trial(
        **said | {"title": said["title"] or said["nct_id"]},
        valid_from=latest["valid_from"],
        valid_to=following and following.latest["valid_from"],
        doc_id=fullest["doc_id"],
        content_hash=(fullest if is_as_it_was else latest)["content_hash"],
        locator=(fullest if is_as_it_was else latest)["locator"],
        completion_locator=version.sources.get("primary_completion_date", {}).get("locator"),
        claim_class=latest["claim_class"],
    )


def _changes(old: _Version, new: _Version) -> Iterator[TrialChange]:
    for field in _TRACKED:
        before, after = old.said(field), new.said(field)
        if after is None or after == before:
            continue
        source, earlier = new.sources[field], old.sources.get(field, old.latest)
        # A field that is first seen has not changed, but results say when they came.
        is_comparable = before is not None or (field == "results_posted_on" and after > earlier["valid_from"].date())
        if is_comparable and source["is_dated"] and earlier["is_dated"]:
            yield TrialChange(
                nct_id=source["nct_id"],
                field=field,
                old=None if before is None else str(before),
                new=str(after),
                before_locator=earlier["locator"],
                locator=source["locator"],
                before_quote=None if before is None else stated(field, before),
                quote=stated(field, after),
                claim_class=source["claim_class"],
                valid_from=source["valid_from"],
            )
