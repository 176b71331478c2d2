"""Where rows of the comparison cannot be set side by side, and why."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from assay.evidence import endpoints, indications
from assay.store.snapshot import Row

# The most that one follow-up, or one trial's size, may be of another's.
_FOLLOW_UP, _SIZE = 1.5, 5
UNKNOWN = "unknown"
# In cancer, these depend on who reads the scans and by which criteria.
_JUDGED = (*endpoints.BEST_RESPONSES, "CBR", "DOR", "PFS", "PFS2", "rPFS", "TTP")


def _measured(row: Row) -> str | None:
    if row["statistic"]:
        return " ".join(filter(None, [row["statistic"], row["unit"] and f"in {row['unit']}"]))
    return None


def _timepoint(row: Row) -> str | None:
    """A time frame of "up to 5 years" bounds a median, and is no timepoint."""
    framed = {name for name, _ in endpoints.timepoints(f"at {row['time_frame']}")}
    is_visit = endpoints.registered(row["endpoint"])[1] != "time" and row["endpoint"] not in endpoints.BEST_RESPONSES
    return row["timepoint"] or (framed.pop() if len(framed) == 1 and is_visit else None)


# Each kind of warning, what it compares, and whether it matters if that is not known.
_ASPECTS: list[tuple[str, str, Callable[[Row], str | None], bool]] = [
    ("population", "the indication", lambda row: row["indication"], True),
    ("line", "the line of therapy", lambda row: row["line"], True),
    ("endpoint definition", "the criteria of response", lambda row: row["criteria"], True),
    ("endpoint definition", "the assessor", lambda row: row["assessor"], True),
    ("endpoint definition", "the statistic", _measured, False),
    ("endpoint definition", "the timepoint", _timepoint, False),
    ("population", "the biomarker", lambda row: row["biomarker"] or "none stated", False),
    ("population", "the cohort", lambda row: row["cohort"] or "all participants", False),
    ("population", "the age group", lambda row: row["ages"], False),
    ("maturity", "the maturity of the data", lambda row: row["maturity"], False),
    ("design", "the design", lambda row: row["design"], False),
]
_SPREADS = [
    ("maturity", "the median follow-up in months", "follow_up_months", _FOLLOW_UP),
    ("population", "the number enrolled", "enrollment", _SIZE),
]


def warnings(rows: list[Row]) -> list[Row]:
    """For each endpoint that several trials share: among their results or, short of two, among their designs."""
    by_endpoint = defaultdict(list)
    for row in rows:
        if row["endpoint"]:
            by_endpoint[row["endpoint"]].append(row)
    found = []
    for endpoint, same in by_endpoint.items():
        reported = [row for row in same if row["evidence_id"]]
        compared = reported if _trials(reported) > 1 else same
        if _trials(compared) > 1:
            found += [_warning(endpoint, *difference) for difference in _differences(compared)]
    if by_endpoint and _trials(rows) > 1 and all(_trials(same) < 2 for same in by_endpoint.values()):
        found.append(_warning(None, "endpoint definition", "the trials share no endpoint", by_endpoint))
    return found


def pool_of(row: Row, *, reported: bool = True) -> list[str]:
    """The endpoint, line and definition that rows must share to be pooled. Only a `reported` row has a statistic."""
    # Only a cancer has a line, and a trial of no known disease may be in one.
    is_cancer = not row["indication"] or indications.is_cancer(row["indication"].split("; "))
    needed = {"line": is_cancer, "endpoint definition": is_cancer and row["endpoint"].split()[-1] in _JUDGED}
    parts = [row["endpoint"]]
    for kind, aspect, read, must_be_known in _ASPECTS:
        if kind in needed and (reported or read is not _measured):
            parts.append(read(row) or (must_be_known and needed[kind] and aspect.replace("the", UNKNOWN, 1)))
    return [part for part in parts if part]


def label(row: Row) -> str:
    return f"{row['drug']} in {row['nct_id']}"


def _trials(rows: list[Row]) -> int:
    return len({row["nct_id"] for row in rows})


def _differences(rows: list[Row]) -> Iterator[tuple[str, str, dict[str, list[Row]]]]:
    for kind, aspect, read, must_be_known in _ASPECTS:
        values = _grouped(rows, read)
        if len(values.keys() - {UNKNOWN}) > 1:
            yield kind, f"{aspect} differs", values
        elif len(values) > 1 and must_be_known:
            yield kind, f"{aspect} is not known for all", values
    for kind, aspect, column, most in _SPREADS:
        stated = [row[column] for row in rows if row[column]]
        if stated and max(stated) > most * min(stated):
            ends = [row for row in rows if row[column] in (min(stated), max(stated))]
            yield kind, f"{aspect} differs", _grouped(ends, lambda row, name=column: f"{row[name]:g}")


def _grouped(rows: list[Row], read: Callable[..., str | None]) -> dict[str, list[Row]]:
    values = defaultdict(list)
    for row in rows:
        values[read(row) or UNKNOWN].append(row)
    return dict(sorted(values.items()))


def _warning(endpoint: str | None, kind: str, reason: str, values: dict[str, list[Row]]) -> Row:
    return {
        "endpoint": endpoint,
        "kind": kind,
        "reason": reason,
        "values": {value: list(dict.fromkeys(map(label, rows))) for value, rows in values.items()},
        "rows": [row["comparison_id"] for rows in values.values() for row in rows],
    }
