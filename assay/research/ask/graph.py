"""Questions for the graph: a drug's mechanism, its target, who makes it and what competes with it."""

import re
from collections.abc import Iterator

from assay.evidence import gate
from assay.model.locator import Locator
from assay.model.questions import Reply
from assay.model.sentences import Sentence, Source
from assay.research.ask.leftovers import is_clear
from assay.research.ask.phrases import Partial, listed, ran
from assay.research.ask.question import Drug, Question
from assay.store.snapshot import Row, Snapshot

_EDGES = {
    r"compet(?:es?|itors?|ing|ition|itive)|rivals?|same (?:mechanism|target|class)(?: of action)?": "rivals",
    r"mechanism(?: of action)?|moa|(?:kind|class|type|sort) of (?:drug|molecule|agent)|drug class|modality"
    r"|works?(?=\W*$|,? and)": "has_mechanism",
    r"target(?:s|ed|ing)?|acts? on|binds?|go(?:es|ing)? after|hits?|blocks?|inhibits?|directed|aimed": "acts_on",
    r"makes?|maker|develop\w*|own(?:s|er)?|markets|sells|behind|whose|belongs?|working": "develops",
}
_OF_DRUGS = (
    r"drugs?|programs?|candidates?|assets?|products?|agents?|molecules?|therap(?:y|ies)|antibod(?:y|ies)|mabs?"
    r"|inhibitors?|blockers?|landscape|space"
)
_OF_EDGES = (
    r"who|whose|companies|players|sponsors|others?|molecular|protein|receptor|antigen|pathway|clinic(?:al)?|besides"
)
_CLASSES = ["acts_on", "has_mechanism"]
_OF_ACTION = r"\bbind|inhibit|block|agonist|antibod|mechanism|receptor|anti-"
_SHOWN = 12


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    wanted, asks_who = question.asks(_EDGES), question.says("who|whose|compan(?:y|ies)|players|maker|developer")
    if not (wanted or asks_who or question.says(_OF_DRUGS)):
        return None
    targets = _take_targets(snapshot, question)
    companies, drugs = question.companies(), question.drugs(snapshot)
    asks_what = question.take(_OF_DRUGS)
    question.take(_OF_EDGES)
    if not is_clear(question):
        return None
    if drugs and wanted[:1] == ["rivals"]:
        return _rivals(snapshot, drugs)
    if (
        targets
        and (not drugs or question.says("other|else|besides"))
        and (asks_who or asks_what)
        and question.says("who|which|what|list|name|any")
    ):
        found = _edges(snapshot, "subject_kind = 'drug' AND object_name IN $1 AND predicate IN $2", [targets, _CLASSES])
        rows = _with_owners(snapshot, list({row["subject_id"]: row for row in found}.values()))
        if companies:
            ids = {f"company:{company.key}" for company in companies}
            rows = [row for row in rows if ids & {edge["subject_id"] for edge in row["owners"]}]
        return _told(sorted(rows, key=lambda row: not row["owners"]), f"drugs that act on {listed(targets)}")
    if not (drugs and wanted) or (wanted == ["develops"] and (companies or not asks_who)):
        return None
    ids_of_drugs = [f"drug:{key}" for drug in drugs for key in drug.keys]
    rows = _edges(snapshot, "predicate IN $1 AND (subject_id IN $2 OR object_id IN $2)", [wanted, ids_of_drugs])
    reply = _told(rows, f"{listed(wanted)} of {listed(drug.name for drug in drugs)}")
    lacking = set(wanted) - {row["predicate"] for row in rows}
    if lacking & set(_CLASSES):
        reply.sentences[:0] = _beside_target(snapshot, drugs)
    # A class is only the outline of a mechanism, which a label describes.
    if lacking or question.says("how"):
        return Partial(reply.sentences, queries=reply.queries, saying=_OF_ACTION)
    return reply


def _beside_target(snapshot: Snapshot, drugs: list[Drug]) -> Iterator[Sentence]:
    """A target that only Assay's own lists give has no page, but a study of the drug may name it."""
    for drug in drugs:
        rows = snapshot.rows(
            """SELECT object_name, nct_id, trial.locator FROM gold.triples
               JOIN gold.trial_arms ON subject_id = 'drug:' || drug_key JOIN gold.dim_trial AS trial USING (nct_id)
               WHERE predicate = 'acts_on' AND list_contains($1, drug_key) GROUP BY ALL ORDER BY ALL""",
            [list(drug.keys)],
        )
        for row in rows:
            text = gate.read(snapshot, Locator.parse(row["locator"]))[1].text
            if said := re.search(rf"(?m)(?:^|(?<=\. ))[^.\n]*\b{re.escape(row['object_name'])}\b[^.\n]*", text):
                lead = f"Assay's own list has {drug.name} acting on {row['object_name']}. {row['nct_id']} has"
                yield Sentence.quoting(row["locator"], said[0], lead).model_copy(update={"claim_class": "background"})
                break


def _take_targets(snapshot: Snapshot, question: Question) -> list[str]:
    """The targets that it names, or else the mechanisms. A target such as KIT or MET is a word too, so case counts."""
    rows = snapshot.rows(
        """SELECT DISTINCT object_name, predicate FROM gold.triples WHERE predicate IN $1
               AND contains($2, regexp_replace(lower(object_name), '[\\W_]', '', 'g'))
           ORDER BY length(object_name) DESC""",
        [_CLASSES, re.sub(r"[\W_]", "", question.rest.lower())],
    )
    found = []
    for row in rows:
        name = "[- ]?".join(re.findall(r"[^\W\d_]+|\d+", row["object_name"]))
        # The store's "TIGIT inhibitor" and a question's "TIGIT antibody" are both drugs of that target.
        if row["predicate"] == "has_mechanism" and re.fullmatch(rf"\S+ (?:{_OF_DRUGS})", row["object_name"]):
            continue
        if question.take(rf"(?:anti-?)?{f'(?-i:{name})' if name.isalpha() and len(name) < 5 else name}s?"):
            found.append(row["object_name"])
    return found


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
