"""The results that ClinicalTrials.gov posts, in the terms in which papers and releases are read."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from assay.evidence import endpoints
from assay.evidence.endpoints import Scale
from assay.model.identifiers import surrogate
from assay.model.results import Result
from assay.signals.results import cuts, groups
from assay.signals.results.profiles import Profile

_SPAN = re.compile(r"(?i)(?:in )?(month|week|year|day)s?")
_SHARE = re.compile(r"(?i)%|percent")
# An outcome with more rows for each group than this is a table of visits or of events, and no single result.
_MOST_CATEGORIES = 4


def posted_results(rows: list[Any], trial: Profile, published: date, claim_class: Any) -> Iterator[Result]:
    """From one capture's rows of `study_results`: its primary outcomes, and any other that is a known endpoint."""
    categories = Counter((row.outcome_no, row.arm) for row in rows if row.kind == "measurement")
    found = []
    for row in sorted(rows, key=lambda row: (row.outcome_no, row.result_no)):
        endpoint, scale = endpoints.registered(row.outcome)
        is_wanted = scale != "own" or row.outcome_type == "PRIMARY"
        if row.value is None or not is_wanted or categories[row.outcome_no, row.arm] > _MOST_CATEGORIES:
            continue
        if measured := _measured(row, scale):
            found.append((row, endpoint, *measured, _group(row, trial)))
    # Groups that would get one name keep the registry's own.
    names = Counter((row.outcome_no, statistic, row.category, group) for row, _, statistic, _, group in found)
    for row, endpoint, statistic, unit, group in found:
        if names[row.outcome_no, statistic, row.category, group] > 1:
            group = groups.Group(" vs ".join(row.arm.lower().splitlines()), None)
        context = " ".join(filter(None, [row.outcome, row.description, row.time_frame, row.population]))
        category = row.category if row.kind == "measurement" else None
        times = [
            {name for name, _ in endpoints.timepoints(f"at {text}")} for text in (category, row.outcome, row.time_frame)
        ]
        timepoint = next((min(named) for named in times if len(named) == 1), None)
        subgroup = groups.cohort(row.outcome, trial) if endpoint != " ".join(row.outcome.split()).rstrip(".") else ()
        cohort = " ".join(filter(None, [group.cohort, *sorted(subgroup), None if times[0] else category])).lower()
        dated = cuts.data_cuts(context, published)
        yield Result(
            evidence_id=surrogate("evidence", row.doc_id, str(row.outcome_no), str(row.result_no)),
            doc_id=row.doc_id,
            nct_id=row.nct_id,
            endpoint=endpoint,
            statistic=statistic,
            timepoint=None
            if statistic in ("median", "hazard ratio") or endpoint in endpoints.BEST_RESPONSES
            else timepoint,
            arm=group.arm,
            cohort=cohort or None,
            estimate=row.value,
            unit=unit,
            printed=row.printed,
            assessor=endpoints.assessor(row.outcome) or endpoints.assessor(row.description or ""),
            data_cut=dated[0] if len(dated) == 1 else None,
            follow_up_months=next(iter(cuts.follow_ups(context)), None),
            source_kind="registry",
            published_on=published,
            locator=row.locator,
            quote=row.line,
            claim_class=claim_class,
            valid_from=published,
        )


def _measured(row: Any, scale: Scale) -> tuple[str, str | None] | None:
    """The statistic and the unit. A count is never turned into a rate, which the source does not state."""
    statistic, unit = (row.statistic or "").lower().replace("_", " "), row.unit or ""
    if row.kind == "analysis":
        return ("hazard ratio", None) if re.match(r"(?:\w+ )?hazard ratio|cox proportional hazard", statistic) else None
    if statistic == "median" and (span := _SPAN.fullmatch(unit)):
        return "median", f"{span[1].lower()}s"
    if scale == "time" and _SPAN.fullmatch(unit):
        return ("mean", unit.lower()) if statistic == "mean" else None
    if statistic.startswith("count") or unit.lower() in ("participants", "patients", "subjects"):
        return "count", unit.lower() or None
    if scale == "change" and re.search(r"(?i)change", row.outcome):
        return "change", "percent" if _SHARE.search(unit) else unit or None
    if _SHARE.search(unit) and (scale in ("rate", "time") or re.search(r"(?i)participants|patients|subjects", unit)):
        return "rate", "percent"
    return "annual rate" if scale == "annual rate" else statistic.replace("number", "value") or "value", unit or None


def _group(row: Any, trial: Profile) -> groups.Group:
    """An analysis is its experimental arm's, whichever the registry lists first."""
    named = [groups.group("", f"with {title}", trial, set(), False) for title in row.arm.splitlines()]
    tested = [group for group in named if group and (len(named) == 1 or group.arm != "control")]
    if len(tested) == 1 and None not in named:
        return tested[0]
    return groups.Group(" vs ".join(row.arm.lower().splitlines()), None)
