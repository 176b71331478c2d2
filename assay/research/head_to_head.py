"""Whether any trial in the store sets two drugs against each other."""

import re
from collections import defaultdict
from itertools import product
from typing import NamedTuple

from assay.evidence import gate
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.negatives import Negative
from assay.model.time import now
from assay.research import negatives
from assay.store.snapshot import Row, Snapshot

_PART = re.compile(r"\b(?i:(part|cohort|sub-?study|module|phase|stage)) ?([A-Z]\b|\d+|I{2,3}\b|[A-Z](?=\d))")
_SEQUENCE = re.compile(r"(?i)\bthen\b|followed by|sequence|cross-?over|→")
_COMPARES = re.compile(r"(?i)\b(?:versus|vs|compar\w+|head.to.head)\b")
_TRIALS_OF = "SELECT DISTINCT nct_id FROM gold.trial_arms WHERE drug_key IN ({})"


class Drug(NamedTuple):
    name: str
    """As it was typed."""
    keys: frozenset[str]
    """Several for a combination's brand, and none for a name that the store does not know."""


class Arm(NamedTuple):
    label: str
    type: str | None
    keys: frozenset[str]
    receives: tuple[str, ...] = ()


def head_to_head(snapshot: Snapshot, first: Drug, second: Drug) -> Row:
    """`found` with the trials, `not_found`, or `not_covered` if the store has no trial of one of the drugs."""
    if first.keys and first.keys == second.keys:
        raise AssayError(f"{first.name} and {second.name} are one drug")
    queries, of_each = [], []
    for drug in (first, second):
        sql = _TRIALS_OF.format(", ".join(f"'{key}'" for key in sorted(drug.keys)) or "NULL")
        of_each.append({row["nct_id"] for row in snapshot.rows(sql)})
        queries.append({"query": f"trials of {drug.name}", "sql": sql, "trials": len(of_each[-1])})
    both = sorted(of_each[0] & of_each[1])
    queries.append(
        {"query": "trials of both", "sql": " INTERSECT ".join(f"{q['sql']}" for q in queries), "trials": len(both)}
    )

    listed = defaultdict(list)
    for row in snapshot.rows("FROM gold.trial_arms WHERE nct_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY ALL", [both]):
        listed[row["nct_id"]].append(row)
    cited = gate.cite(snapshot, [(rows[0]["locator"], None) for rows in listed.values()])
    found: list[Row] = []
    shared: list[Row] = []
    for rows in listed.values():
        trial = rows[0]
        pair, reason = judged(trial, _arms(rows), first.keys, second.keys)
        shown = {
            name: trial[name] for name in ("nct_id", "acronym", "title", "phase", "status", "allocation", "locator")
        }
        arms = [{"arm": arm.label, "receives": list(arm.receives)} for arm in pair]
        (found if pair else shared).append(shown | {"reason": reason, "arms": arms} | cited[trial["locator"]])

    [searched] = snapshot.rows("SELECT count(DISTINCT nct_id) AS trials FROM gold.trial_arms")
    lacking = [
        f"the store has no trial of {drug.name}" if drug.keys else f"the store knows no drug called {drug.name}"
        for drug, trials in zip((first, second), of_each, strict=True)
        if not trials
    ]
    reason = "; ".join(lacking) if searched["trials"] else "the store has no trials"
    return {
        "drugs": [first.name, second.name],
        "status": "found" if found else "not_covered" if lacking else "not_found",
        "reason": None if found else reason or "no trial in the store gives one arm each drug without the other",
        "trials": found,
        "not_head_to_head": shared,
        "queries": queries,
        "trials_searched": searched["trials"],
        "as_of": snapshot.as_of,
    }


def judged(trial: Row, arms: list[Arm], first: frozenset[str], second: frozenset[str]) -> tuple[tuple[Arm, ...], str]:
    """The two arms that are compared, if any are, and why or why not."""
    titles = f"{trial['title']} {trial['official_title'] or ''}"
    is_randomised = trial["allocation"] == "RANDOMIZED" or (
        not trial["allocation"] and bool(re.search(r"(?i)(?<!non-)(?<!non )\brandomi[sz]ed", titles))
    )
    if trial["study_type"] not in (None, "INTERVENTIONAL"):
        return (), "it assigns no treatment"
    if not arms:
        return (), "the registry does not say which arm receives which drug"
    together = [arm for arm in arms if first | second <= arm.keys]
    sides = [[arm for arm in arms if keys <= arm.keys and arm not in together] for keys in (first, second)]
    if not all(sides):
        sequences = [arm for arm in together if _SEQUENCE.search(arm.label)]
        if is_randomised and sequences[1:] and _COMPARES.search(titles) and re.search(r"(?i)cross-?over", titles):
            return tuple(sequences[:2]), "a randomised crossover"
        return (), "they are given in combination" if together else "no arm is said to receive one of them"
    pairs = [pair for pair in product(*sides) if _are_of_one_part(pair[0], pair[1], is_randomised)]
    # The plainest contrast is that of the arms that differ least.
    pairs.sort(key=lambda pair: len(pair[0].keys ^ pair[1].keys))
    controlled = [pair for pair in pairs if {arm.type for arm in pair} == {"EXPERIMENTAL", "ACTIVE_COMPARATOR"}]
    if is_randomised and pairs:
        return (controlled or pairs)[0], "randomised"
    if controlled and _COMPARES.search(titles):
        return controlled[0], "controlled, but not said to be randomised"
    return (
        (),
        "they are given in separate parts" if is_randomised else "they are given in separate, non-randomised cohorts",
    )


def record(snapshot: Snapshot, answer: Row) -> tuple[Negative, Locator]:
    """Keep a negative answer, with the captures that it rests on."""
    if answer["status"] == "found":
        raise AssayError(f"no negative was recorded, because {answer['trials'][0]['nct_id']} is head-to-head")
    searched = snapshot.rows(
        """SELECT doc_id, page_count FROM gold.documents
           WHERE ? AND doc_id IN (SELECT doc_id FROM gold.trial_arms) ORDER BY 1""",
        [answer["status"] == "not_found"],
    )
    names = list(map(negatives.encodable, answer["drugs"]))
    negative = Negative(
        status=answer["status"],
        query=f"head-to-head trials of {' and '.join(names)}",
        filters={"drugs": names, "queries": [query["sql"] for query in answer["queries"]]},
        as_of=snapshot.as_of,
        known_at=snapshot.known_at,
        searched_at=now(),
        stage="arms",
        doc_ids=[row["doc_id"] for row in searched],
        pages=sum(row["page_count"] for row in searched),
    )
    return negative, negatives.keep(snapshot, negative)


def _arms(rows: list[Row]) -> list[Arm]:
    given = defaultdict(list)
    for row in rows:
        if row["arm_no"]:
            given[row["arm_no"], row["arm"] or "", row["arm_type"]].append(row)
    return [
        Arm(
            label,
            kind,
            frozenset(row["drug_key"] for row in each if row["drug_key"]),
            tuple(dict.fromkeys(row["intervention"] for row in each)),
        )
        for (_, label, kind), each in given.items()
    ]


def _are_of_one_part(one: Arm, other: Arm, is_randomised: bool) -> bool:
    """A study of several parts randomises within each. Where one arm is the other's control, "cohort" means arm."""
    parts = [{kind.lower().replace("-", ""): name for kind, name in _PART.findall(arm.label)} for arm in (one, other)]
    is_controlled = is_randomised and one.type != other.type
    return all(
        parts[1].get(kind, name) == name for kind, name in parts[0].items() if kind != "cohort" or not is_controlled
    )
