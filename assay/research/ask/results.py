"""Questions about the results that stand, and whether two drugs met head to head."""

from collections.abc import Iterator

from assay.evidence import endpoints, indications
from assay.model.questions import Reply
from assay.model.sentences import Sentence, Source
from assay.research import head_to_head
from assay.research.ask import trials
from assay.research.ask.leftovers import is_clear, telling
from assay.research.ask.phrases import COMPARING, SUPERSEDED, listed, ran
from assay.research.ask.question import Question
from assay.search.words import words
from assay.store.snapshot import Row, Snapshot

_OUTCOME = (
    r"results?|show(?:ed|n)?(?! me)|efficacy|me[e]?t|hit|miss(?:ed)?|fail(?:ed)?|succe\w+|beat|outperform\w*|better"
    r"|fared?|perform(?:ed)?|stack(?:ed)? up|turn(?:ed)? out|top-?line|compare"
)
_OF_RESULTS = (
    r"median|mean|score|(?:primary )?(?:end ?point|outcome)|updated|most recent|arms?|baseline|ci"
    r"|reduc\w+|improv\w+|prolong\w*|extend\w*|benefit"
)
_SHOWN = 6


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    """From the comparison table, which holds only results that stand. With no endpoint named, the primary ones."""
    named = endpoints.mentions(question.rest)
    question.spend((mention.start, mention.stop) for mention in named)
    ratio = question.take("hazard ratio|hr")
    if not (named or ratio or question.says(_OUTCOME)) or question.says("when|posted"):
        return None
    studies, drugs = trials.take_trials(snapshot, question), question.fresh().drugs(snapshot)
    question.take(rf"{trials.OF_A_STUDY}|{_OUTCOME}|{_OF_RESULTS}|{COMPARING}")
    if not (studies or drugs[0 if named else 1 :]):
        return None
    rows = snapshot.rows(
        """FROM gold.comparison WHERE estimate IS NOT NULL AND if(len($1) = 0, is_primary, list_contains($1, endpoint))
               AND (len($2) = 0 OR list_contains($2, nct_id)) AND (len($3) = 0 OR list_contains($3, drug_key))
           ORDER BY is_primary DESC, nct_id, endpoint, arm, cohort""",
        [[m.name for m in named], [t["nct_id"] for t in studies], [key for drug in drugs for key in drug.keys]],
    )
    diseases: list[str] = []
    if not (studies and trials.is_about(snapshot, question.fresh(), studies)):
        question.drugs(snapshot)
        diseases, rest = indications.split(" ".join(word[0] for word in telling(question)))
        rows = [row for row in rows if set(diseases) <= set((row["indication"] or "").split("; "))]
        told = ("indication", "quote", "timepoint", "sponsor")
        rows = [row for row in rows if set(words(rest)) <= set(words(" ".join(row[name] or "" for name in told)))]
        if rest.strip() and not rows:
            return None
        diseases += rest.split()
    rows = [row for row in rows if not ratio or row["statistic"] == "hazard ratio"]
    if drugs[1:]:
        # A trial that has both drugs says more than any pair of trials.
        given = snapshot.rows("SELECT nct_id, list(drug_key) AS keys FROM gold.trial_arms GROUP BY 1")
        both = {row["nct_id"] for row in given if all(drug.keys & set(row["keys"]) for drug in drugs)}
        has_each = named and all(any(row["drug_key"] in drug.keys for row in rows) for drug in drugs)
        rows = [row for row in rows if row["nct_id"] in both] or (rows if has_each else [])
    elif not (studies or diseases):
        # A drug's result in one small study is not its result: a label or a paper may have the one that is meant.
        return None
    shown = list({row["evidence_id"]: row for row in rows}.values())
    what = listed([*(trial["nct_id"] for trial in studies), *(drug.name for drug in drugs)])
    reply = Reply(
        queries=[ran("comparison", f"{listed([m.name for m in named] or ['primary results'])} of {what}", shown)]
    )
    reply.sentences = [*map(_result, shown[:_SHOWN]), *_superseded(snapshot, shown[:_SHOWN])]
    if len({row["nct_id"] for row in shown}) > 1:
        reply.warnings.append("these are separate trials, and `assay compare` says what keeps them apart")
    reply.warnings += [f"these are {_SHOWN} of {len(shown)} results. `assay compare` has them all"] * bool(
        shown[_SHOWN:]
    )
    return reply


def _result(row: Row) -> Sentence:
    cut = f", data cut {row['data_cut']}" if row["data_cut"] else ""
    lead = f"{row['endpoint']} in {trials.called(row)}, by the {row['source_kind']}{cut}:"
    sentence = Sentence.quoting(row["locator"], row["quote"], lead)
    return sentence.model_copy(update={"dates": (row["data_cut"],) if row["data_cut"] else ()})


def _superseded(snapshot: Snapshot, rows: list[Row]) -> Iterator[Sentence]:
    earlier = snapshot.rows(
        "FROM gold.evidence WHERE list_contains(?::VARCHAR[], superseded_by) ORDER BY published_on DESC LIMIT 2",
        [[row["evidence_id"] for row in rows]],
    )
    return (
        Sentence.quoting(row["locator"], row["quote"], f"An earlier {row['source_kind']} had", SUPERSEDED)
        for row in earlier
    )


def compared(snapshot: Snapshot, question: Question) -> Reply | None:
    if not question.take(
        r"head[ -]to[ -]head|h2h|directly|(?:trials?|stud(?:y|ies)) (?:that )?(?:compar|pit)\w+"
        r"|(?:tested|studied|run|compared|pitted|randomi[sz]ed)(?=.* (?:against|versus|vs)\b)|been compared"
    ):
        return None
    drugs = question.drugs(snapshot)
    question.take(rf"{trials.OF_A_STUDY}|{COMPARING}|randomi[sz]ed|evidence")
    if len(drugs) != 2 or not is_clear(question):
        return None
    found = head_to_head.head_to_head(snapshot, *(head_to_head.Drug(*drug) for drug in drugs))
    both = listed(drug.name for drug in drugs)
    query = ran(
        "head-to-head",
        f"arms of {both}, among {found['trials_searched']:,} trials",
        found["trials"],
        covered=found["status"] != "not_covered",
    )
    reply = Reply(queries=[query], warnings=[found["reason"]] if found["reason"] else [])
    for trial in found["trials"][:_SHOWN]:
        text = (
            f"{trials.called(trial)} sets {both} against each other ({trial['reason']}), in the "
            f"arms {listed(f'''“{arm['arm']}”''' for arm in trial['arms'])}."
        )
        reply.sentences.append(Sentence(text=text, sources=(Source(locator=trial["locator"]),)))
    return reply
