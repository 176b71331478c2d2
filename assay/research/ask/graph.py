"""Questions for the graph: a drug's mechanism, its target, who makes it and what competes with it."""

import re

from assay.model.questions import Reply
from assay.model.sentences import Sentence, Source
from assay.research.ask.phrases import Partial, listed, ran
from assay.research.ask.question import Drug, Question
from assay.store.snapshot import Row, Snapshot

_EDGES = {
    "rivals": r"compet(?:es?|itors?|ing|ition)|rivals?|(?:the )?same (?:mechanism|target)(?: of action)?",
    "has_mechanism": r"mechanism(?: of action)?|moa|(?:what|which) (?:kind|class|type) of drug|drug class",
    "acts_on": r"targets?|targeting|acts? on|binds?",
    "develops": r"makes?|maker|develop(?:s|ing|ed|er)?|owns?|markets|sells|manufactur(?:es|er)",
}
_SHOWN = 8


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    wanted = [name for name, pattern in _EDGES.items() if question.take(pattern)]
    if not wanted:
        return None
    companies, drugs = question.companies(), question.drugs(snapshot)
    asks_who = question.take(r"who|compan(?:y|ies)")
    asks_what = question.take(r"drugs?|programs?|candidates?|assets?|products?|other|else|molecular")
    if drugs and not question.left and wanted[0] == "rivals":
        return _rivals(snapshot, drugs)
    if drugs and not question.left and (wanted != ["develops"] or (asks_who and not companies)):
        ids = [f"drug:{key}" for drug in drugs for key in drug.keys]
        rows = _edges(snapshot, "predicate IN $1 AND (subject_id IN $2 OR object_id IN $2)", [wanted, ids])
        reply = _told(rows, f"{listed(wanted)} of {listed(drug.name for drug in drugs)}")
        is_whole = len({row["predicate"] for row in rows}) == len(wanted)
        return reply if is_whole else Partial(reply.sentences, queries=reply.queries)
    if (
        question.left
        and not drugs
        and not companies
        and (asks_who or asks_what)
        and set(wanted) <= {"acts_on", "develops"}
    ):
        # What is left must be all of a target's or a mechanism's name.
        name = re.sub(r"[\W_]|s$", "", "".join(question.left).lower())
        spelled = r"regexp_replace(lower(object_name), '[\W_]|s$', '', 'g')"
        rows = _edges(snapshot, f"subject_kind = 'drug' AND {spelled} = $1", [name])
        return (
            _told(_with_owners(snapshot, rows), f"drugs with the target or mechanism {' '.join(question.left)}")
            if rows
            else None
        )
    return None


def _edges(snapshot: Snapshot, condition: str, parameters: list[object]) -> list[Row]:
    """An edge from Assay's own lists has no page, and so cannot be cited."""
    return snapshot.rows(
        f"FROM gold.triples WHERE locator IS NOT NULL AND {condition} "
        f"ORDER BY quote IS NULL, subject_name, object_name",
        parameters,
    )


def _with_owners(snapshot: Snapshot, rows: list[Row]) -> list[Row]:
    owned = _edges(
        snapshot,
        "predicate = 'develops' AND list_contains($1::VARCHAR[], object_id)",
        [[row["subject_id"] for row in rows]],
    )
    return [row | {"owners": [edge for edge in owned if edge["object_id"] == row["subject_id"]][:2]} for row in rows]


def _rivals(snapshot: Snapshot, drugs: list[Drug]) -> Reply:
    ids = [f"drug:{key}" for drug in drugs for key in drug.keys]
    shared = "object_id IN (SELECT object_id FROM gold.triples WHERE predicate = 'has_mechanism' AND subject_id IN $1)"
    rows = _edges(snapshot, f"predicate = 'has_mechanism' AND subject_id NOT IN $1 AND {shared}", [ids])
    reply = _told(
        _with_owners(snapshot, rows), f"drugs that share a mechanism with {listed(drug.name for drug in drugs)}"
    )
    reply.warnings += [
        "a rival here is a drug of the same mechanism that a page in the store describes, whatever it treats"
    ] * bool(rows)
    return reply


def _told(rows: list[Row], query: str) -> Reply:
    reply = Reply(queries=[ran("graph", query, rows)])
    for row in rows[:_SHOWN]:
        owners, subject, object_ = row.get("owners", []), row["subject_name"], row["object_name"]
        subject += f" ({listed(edge['subject_name'] for edge in owners)})" if owners else ""
        text = {
            "has_mechanism": f"{subject} is classed as {'an' if object_[0] in 'AEIOUaeiou' else 'a'} {object_}.",
            "acts_on": f"{subject} acts on {object_}.",
            "develops": f"{subject} develops or markets {object_}.",
        }[row["predicate"]]
        sources = tuple(Source(locator=edge["locator"], quote=edge["quote"]) for edge in (row, *owners))
        reply.sentences.append(Sentence(text=text, sources=sources, claim_class=row["claim_class"]))
    reply.warnings += [f"these are {_SHOWN} of {len(rows):,}. `assay graph` has them all"] * bool(rows[_SHOWN:])
    return reply
