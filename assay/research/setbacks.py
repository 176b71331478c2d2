"""The evidence in a store that calls for an adjustment to a program's probability of success."""

import re
from collections import defaultdict
from collections.abc import Iterator

from assay.evidence.drugs import spelling
from assay.model.programs import PHASES
from assay.store.snapshot import Row, Snapshot

# One trial's end counts once, for the first of these that fits.
_REASONS = {
    "clinical_hold": r"clinical hold",
    "missed_primary_endpoint": r"(?:not (?:meet|achiev|reach)|fail\w+ to (?:meet|achiev|reach)|missed)\w* "
    r"(?:\w+ ){0,3}primary|primary (?:\w+ ){1,3}not (?:met|achieved|reached)",
    "stopped_for_futility": r"futil|(?:lack of|insufficient|inadequate|limited|no) (?:\w+ ){0,2}"
    r"(?:efficacy|benefit)\b(?! or| and)",
    "stopped_for_safety": r"safety (?:concern|signal|issue|reason|finding)|toxicit|adverse event"
    r"|(?:due to|because of|for|review of) safety",
}
# "Not related to any safety or efficacy concerns" is how most sponsors put a business decision.
_DENIED = re.compile(r"\b(?:no|not|nor|neither|without|unrelated|independent of|rather than)\b|n['’]t\b", re.I)
_CVR = r"CVR|[Cc]ontingent [Vv]alue"
_CVR_REACH = 250


def why_stopped(words: str) -> str | None:
    """The adjustment that a registry's reason for a trial's end calls for."""
    for name, pattern in _REASONS.items():
        for clause in re.split(r"[.;]|\bbut\b", words):
            for match in re.finditer(pattern, clause, re.I):
                is_denied_after = re.match(r"[\w ]{0,30}\b(?:not|no)\b", clause[match.end() :], re.I)
                if not _DENIED.search(clause, 0, match.start()) and not is_denied_after:
                    return name
    return None


def evidence(snapshot: Snapshot, programs: list[Row]) -> dict[str, dict[str, Row]]:
    """For each program's key, each adjustment that applies, with one locator and quote."""
    keys = [program["company_key"] for program in programs]
    stopped = snapshot.rows(
        "FROM gold.dim_trial WHERE company_key IN ? AND status IN ('TERMINATED', 'SUSPENDED') ORDER BY nct_id", [keys]
    )
    said = snapshot.rows(
        """FROM gold.drug_statements WHERE company_key IN ?
           AND topic NOT IN ('mechanism', 'own', 'phase', 'discontinued')
           ORDER BY published_at, topic, locator""",
        [keys],
    )
    rights = _pages_on_rights(snapshot, keys)
    names = _names(snapshot, programs)
    found = {}
    for program in programs:
        its_names = names[program["drug_key"]]
        places = dict(_of_trials(program, stopped))
        places |= _of_filings(program, [row for row in said if row["spelling"] in set(map(spelling, its_names))])
        places |= dict(_of_deals(program, its_names, rights))
        if "missed_primary_endpoint" in places:
            # A filing and the registry may tell of one failure in both ways.
            places.pop("stopped_for_futility", None)
        found[program["program_key"]] = {name: places[name] for name in sorted(places)}
    return found


def _names(snapshot: Snapshot, programs: list[Row]) -> dict[str, set[str]]:
    names = defaultdict(set, {program["drug_key"]: {program["drug"]} for program in programs})
    query = (
        "FROM gold.drug_names WHERE kind <> 'other' QUALIFY count(DISTINCT drug_key) OVER (PARTITION BY spelling) = 1"
    )
    for row in snapshot.rows(f"FROM ({query}) WHERE drug_key IN ?", [list(names)]):
        names[row["drug_key"]].add(row["name"])
    return names


def _is_past(phase: str | None, program: Row) -> bool:
    """A setback in an earlier phase is one that the program has since overcome."""
    return phase in PHASES and program["phase"] in PHASES and phase.split("/")[-1] < _first_phase(program["phase"])


def _first_phase(phase: str) -> str:
    return "PHASE4" if phase == "APPROVED" else phase.split("/", maxsplit=1)[0]


def _of_trials(program: Row, stopped: list[Row]) -> Iterator[tuple[str, Row]]:
    for trial in stopped:
        is_its_own = trial["nct_id"] in (program["nct_ids"] or "").split() and not _is_past(trial["phase"], program)
        if is_its_own and (name := why_stopped(trial["why_stopped"] or "")):
            yield name, {"locator": trial["locator"], "quote": trial["why_stopped"]}


def _of_filings(program: Row, statements: list[Row]) -> dict[str, Row]:
    own = [row for row in statements if row["company_key"] == program["company_key"]]
    latest = {row["topic"]: row for row in own if not _is_past(row["said"], program)}
    # A later report retells an old hold, and that it was lifted.
    if (lifted := latest.pop("hold_lifted", None)) and lifted["published_at"] >= latest.get("clinical_hold", lifted)[
        "published_at"
    ]:
        latest.pop("clinical_hold", None)
    return {topic: {"locator": row["locator"], "quote": row["quote"]} for topic, row in latest.items()}


def _pages_on_rights(snapshot: Snapshot, company_keys: list[str]) -> list[Row]:
    deals = snapshot.rows(
        "FROM gold.deals WHERE has_cvr AND company_key IN ? AND status IS DISTINCT FROM 'terminated'", [company_keys]
    )
    query = """SELECT $1 AS company_key, locator, text FROM gold.pages
               WHERE starts_with(doc_id, $2) AND regexp_matches(text, $3) ORDER BY doc_id, page_no"""
    return [page for deal in deals for page in snapshot.rows(query, [deal["company_key"], deal["doc_id"], _CVR])]


def _of_deals(program: Row, names: set[str], pages: list[Row]) -> Iterator[tuple[str, Row]]:
    """A CVR speaks for the drug on which it pays, and not for the rest of the company's."""
    drug = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names)))})\b", re.I)
    for page in (page for page in pages if page["company_key"] == program["company_key"]):
        for sentence in re.split(r"\n|(?<=[a-z)]\.) (?=[A-Z])", page["text"]):
            if re.search(_CVR, sentence) and (named := drug.search(sentence)):
                start = sentence.rfind(" ", 0, max(0, named.start() - _CVR_REACH)) + 1
                stop = f"{sentence} ".find(" ", min(len(sentence), named.end() + _CVR_REACH))
                yield "cvr", {"locator": page["locator"], "quote": sentence[start:stop].strip()}
                return
