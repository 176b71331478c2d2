"""What a study found: a page for each posted outcome, and one for its adverse events."""

from collections.abc import Iterator

from assay.model.numbers import read_number
from assay.model.trials import PostedResult
from assay.parsers.ctgov.fields import Json, at, listed, words
from assay.parsers.ctgov.pages import add_page, aside, joined, labelled, spoken
from assay.parsers.draft import Draft

_TOTALS = {"deaths": "Deaths", "serious": "Serious adverse events", "other": "Other adverse events"}


def add_results(draft: Draft, study: Json, nct_id: str) -> None:
    for number, outcome in enumerate(listed(study, "resultsSection.outcomeMeasuresModule.outcomeMeasures"), 1):
        groups = {group.get("id"): words(group, "title") or group.get("id") for group in listed(outcome, "groups")}
        # A number says nothing without its outcome and its group, which a request for some fields can leave out.
        if groups and words(outcome, "title"):
            _add_outcome(draft, outcome, groups, nct_id, number)
    if events := at(study, "resultsSection.adverseEventsModule"):
        add_page(draft, "Adverse events", _adverse_events(events))


def _add_outcome(draft: Draft, outcome: Json, groups: Json, nct_id: str, number: int) -> None:
    about = {
        "outcome": words(outcome, "title"),
        "outcome_type": words(outcome, "type"),
        "description": words(outcome, "description"),
        "time_frame": words(outcome, "timeFrame"),
        "population": words(outcome, "populationDescription"),
    }
    found = [*_measurements(outcome, groups), *(_analysis(one, groups) for one in listed(outcome, "analyses"))]
    lines = [
        labelled(aside("Outcome", spoken(about["outcome_type"])), about["outcome"]),
        about["description"],
        labelled("Time frame", about["time_frame"]),
        labelled("Population", about["population"]),
        *(result["line"] for result in found),
    ]
    locator = add_page(draft, f"Results, outcome {number}", lines)
    for result_no, result in enumerate(found, 1):
        place = {"nct_id": nct_id, "locator": locator, "outcome_no": number, "result_no": result_no}
        draft.add(PostedResult, None, **place, **about, **result, value=_number(result["printed"]))


def _measurements(outcome: Json, groups: Json) -> Iterator[Json]:
    statistic, unit, dispersion = (words(outcome, name) for name in ("paramType", "unitOfMeasure", "dispersionType"))
    for row in listed(outcome, "classes"):
        analysed = _participants(row) or _participants(outcome)
        for category in listed(row, "categories"):
            heading = joined(words(row, "title"), words(category, "title"), by=", ")
            for one in listed(category, "measurements"):
                group = one.get("groupId")
                printed, spread, low, high = (words(one, n) for n in ("value", "spread", "lowerLimit", "upperLimit"))
                if group not in groups or not printed:
                    continue
                who = joined(aside(groups[group], group in analysed and f"n={analysed[group]}"), heading, by=", ")
                scatter = joined(spread, joined(low, high, by=" to "))
                remarks = joined(
                    spoken(statistic), scatter and joined(spoken(dispersion), scatter, by=" "), words(one, "comment")
                )
                yield {
                    "kind": "measurement",
                    "arm": groups[group],
                    "category": heading or None,
                    "participants": analysed.get(group),
                    "statistic": statistic,
                    "printed": printed,
                    "unit": unit,
                    "dispersion": dispersion,
                    "spread": spread,
                    "lower_limit": low,
                    "upper_limit": high,
                    "line": aside(f"{who}: {joined(printed, unit, by=' ')}", remarks),
                }


def _participants(holder: Json) -> dict[str, int]:
    """A study may count eyes or lesions as well."""
    return {
        count.get("groupId"): int(value)
        for counted in listed(holder, "denoms")
        if (words(counted, "units") or "").lower() == "participants"
        for count in listed(counted, "counts")
        if (value := words(count, "value") or "").isdecimal()
    }


def _analysis(one: Json, groups: Json) -> Json:
    compared = [groups.get(group, group) for group in listed(one, "groupIds")]
    statistic, printed, low, high, level, p_value, method = (
        words(one, name)
        for name in (
            "paramType",
            "paramValue",
            "ciLowerLimit",
            "ciUpperLimit",
            "ciPctValue",
            "pValue",
            "statisticalMethod",
        )
    )
    sided = "one-sided" if one.get("ciNumSides") == "ONE_SIDED" else None
    interval = joined(sided, level and f"{level}%", "Confidence Interval", by=" ") if low or high else None
    limits = f"{low} to {high}" if low and high else f"from {low}" if low else f"up to {high}"
    said = joined(
        printed and aside(joined(statistic, printed, by=" "), interval and f"{interval} {limits}"),
        p_value and f"p-value {p_value}",
        method,
        spoken(words(one, "nonInferiorityType")),
        *(words(one, name) for name in ("groupDescription", "pValueComment", "estimateComment")),
    )
    return {
        "kind": "analysis",
        "arm": joined(*compared, by="\n"),
        "category": words(one, "groupDescription"),
        "statistic": statistic,
        "printed": printed,
        "dispersion": interval,
        "spread": words(one, "dispersionValue"),
        "lower_limit": low,
        "upper_limit": high,
        "p_value": p_value,
        "method": method,
        "hypothesis": words(one, "nonInferiorityType"),
        "line": f"Analysis of {joined(*compared, by=' and ')}: {said}".rstrip(),
    }


def _number(printed: str | None) -> float | None:
    try:
        return read_number(printed or "")
    except ValueError:
        return None


def _adverse_events(module: Json) -> Iterator[str | None]:
    groups = {group.get("id"): group for group in listed(module, "eventGroups")}

    def shares(counts: list[tuple[Json | None, int | None, int | None]]) -> Iterator[str]:
        return (f"{words(group, 'title')} {n} of {of}" for group, n, of in counts if group and n is not None and of)

    yield labelled("Time frame", words(module, "timeFrame"))
    for kind, label in _TOTALS.items():
        totals = [(group, group.get(f"{kind}NumAffected"), group.get(f"{kind}NumAtRisk")) for group in groups.values()]
        yield labelled(label, *shares(totals))
        for event in listed(module, f"{kind}Events"):
            each = [
                (groups.get(s.get("groupId")), s.get("numAffected"), s.get("numAtRisk")) for s in listed(event, "stats")
            ]
            yield labelled(f"{words(event, 'term')} ({kind})", *shares(each))
