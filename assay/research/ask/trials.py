"""Questions about studies: a record's fields, the results that stand, and whether two drugs met head to head."""

import re
from collections.abc import Iterator

from assay.evidence import endpoints, gate, indications
from assay.model.locator import Locator
from assay.model.questions import Reply
from assay.model.sentences import Sentence, Source
from assay.research import head_to_head
from assay.research.ask.phrases import COMPARING, SUPERSEDED, listed, ran, stale
from assay.research.ask.question import Question
from assay.store.snapshot import Row, Snapshot

# What is asked, and the lines of a study's summary that say it.
_FIELDS = {
    r"why(?=.*(?:stop|terminat|withdr|halt|suspend))|reason": ("Status", "Why stopped"),
    r"primary completion(?: date)?": ("Primary completion",),
    r"completion date|when(?=.*(?:complet|finish|end\b))": ("Primary completion", "Study completion"),
    r"start date|when(?=.*(?:start|beg[ia]n))": ("Start",),
    r"status|(?:still )?recruiting|ongoing": ("Status",),
    r"(?:how many|number of) (?:patients|participants|subjects|people)|enroll?ment|sample size": ("Enrollment",),
    r"(?:lead )?sponsor(?:s|ed|ing)?|who (?:is )?(?:runs|running|ran)": ("Lead sponsor",),
    r"(?:what|which)(?: is the)? phase": ("Phase",),
    r"design|randomi[sz]ed|blinded|masking|masked": ("Phase", "Allocation", "Masking"),
    r"conditions?|indications?|diseases?": ("Conditions",),
    r"(?:official )?title": ("Title", "Official title"),
}
_OF_A_STUDY = r"(?:clinical )?(?:trials?|stud(?:y|ies|ied))|registry|clinicaltrials\.gov|record|current|latest|phase (?:[1-4]|i{1,3})"
_OF_FIELDS = (
    r"who|when|enroll(?:ed|ing)?|start(?:ed)?|beg[ia]n|completed?|finish(?:ed)?|end|stop(?:ped)?|terminated|withdrawn|halted"
    r"|suspended|early|expected|estimated|planned|target|actual|date|test(?:s|ed)?"
)
_OF_RESULTS = r"median|rates?|results?|data|achieved?|seen|observed|latest|updated|most recent|patients|arms?|show(?:ed)?"
_SHOWN = 6


def _take_trials(snapshot: Snapshot, question: Question) -> list[Row]:
    """An acronym can be a word, so it counts only as it is registered or beside the word "trial"."""
    said = question.rest.lower()
    rows = snapshot.rows(
        """FROM gold.dim_trial WHERE contains($1, lower(nct_id)) OR contains($2, regexp_replace(lower(acronym), '\\W', '', 'g'))
           ORDER BY length(acronym) DESC, nct_id""",
        [said, re.sub(r"\W", "", said)],
    )
    found = [row for row in rows if question.take(row["nct_id"])]
    for row in rows:
        name = "[- ]?".join(re.findall(r"[^\W\d]+|\d+", row["acronym"] or ""))
        is_code = bool(re.search(r"\d", name))
        if name and (row in found or not found) and question.take(name if is_code else rf"(?-i:{name})|{name}(?= (?:trial|study))"):
            found += [row] * (row not in found)
    return found


def _called(trial: Row) -> str:
    return f"{trial['nct_id']} ({trial['acronym']})" if trial["acronym"] and not re.search(r"\b\d", trial["acronym"]) else trial["nct_id"]


def record(snapshot: Snapshot, question: Question) -> Reply | None:
    fields = list(dict.fromkeys(field for pattern, each in _FIELDS.items() if question.take(pattern) for field in each))
    if not fields or not (trials := _take_trials(snapshot, question)):
        return None
    question.take(rf"{_OF_A_STUDY}|{_OF_FIELDS}|{COMPARING}")
    if question.left and not _describe(snapshot, question, trials):
        return None
    reply = Reply()
    for trial in trials:
        document, page = gate.read(snapshot, Locator.parse(trial["locator"]))
        lines = [line for field in fields for line in page.text.splitlines() if line.startswith(f"{field}: ")]
        reply.queries.append(ran("trials", f"{', '.join(fields)} of {trial['nct_id']}", lines))
        if lines:
            text = f"The registry's record of {_called(trial)} has {listed(f'“{line}”' for line in lines)}."
            sources = tuple(Source(locator=trial["locator"], quote=line) for line in lines)
            reply.sentences.append(Sentence(text=text, sources=sources))
        if trial["status"] not in ("COMPLETED", "TERMINATED", "WITHDRAWN"):
            reply.warnings += stale(f"the record of {trial['nct_id']}", document["published_at"], snapshot.as_of)
    return reply


def _describe(snapshot: Snapshot, question: Question, trials: list[Row]) -> bool:
    """Whether the words that are left only name the studies' own sponsors and drugs."""
    arms = snapshot.rows("SELECT drug_key FROM gold.trial_arms WHERE nct_id IN ?", [[t["nct_id"] for t in trials]])
    are_sponsors = {company.key for company in question.companies()} <= {trial["company_key"] for trial in trials}
    are_given = all(drug.keys <= {arm["drug_key"] for arm in arms} for drug in question.drugs(snapshot))
    return are_sponsors and are_given and not question.left


def results(snapshot: Snapshot, question: Question) -> Reply | None:
    """From the comparison table, which holds only results that stand."""
    if not (named := endpoints.mentions(question.rest)):
        return None
    question.spend((mention.start, mention.stop) for mention in named)
    ratio = question.take("hazard ratio|hr")
    trials, drugs = _take_trials(snapshot, question), question.drugs(snapshot)
    question.take(rf"{_OF_A_STUDY}|{_OF_RESULTS}|{COMPARING}")
    diseases, rest = indications.split(" ".join(question.left))
    if rest.strip() or not (trials or drugs):
        return None
    rows = snapshot.rows(
        """FROM gold.comparison WHERE estimate IS NOT NULL AND endpoint IN $1
               AND (len($2) = 0 OR list_contains($2, nct_id)) AND (len($3) = 0 OR list_contains($3, drug_key))
           ORDER BY is_primary DESC, nct_id, endpoint, arm, cohort""",
        [[m.name for m in named], [t["nct_id"] for t in trials], [key for drug in drugs for key in drug.keys]],
    )
    rows = [row for row in rows if set(diseases) <= set((row["indication"] or "").split("; "))]
    rows = [row for row in rows if not ratio or row["statistic"] == "hazard ratio"]
    # A drug's result in one small study is not its result: a label or a paper may have the one that is meant.
    if not trials and not all(any(row["drug_key"] in drug.keys for row in rows) for drug in drugs if diseases or drugs[1:]):
        rows = []
    elif not (trials or diseases or drugs[1:]):
        return None
    shown = list({row["evidence_id"]: row for row in rows}.values())
    what = listed([*(trial["nct_id"] for trial in trials), *(drug.name for drug in drugs)])
    reply = Reply(queries=[ran("comparison", f"{listed(m.name for m in named)} of {what}", shown)])
    reply.sentences = [*map(_result, shown[:_SHOWN]), *_superseded(snapshot, shown[:_SHOWN])]
    if len({row["nct_id"] for row in shown}) > 1:
        reply.warnings.append("these are separate trials, and `assay compare` says what keeps them apart")
    reply.warnings += [f"these are {_SHOWN} of {len(shown)} results. `assay compare` has them all"] * bool(shown[_SHOWN:])
    return reply


def _result(row: Row) -> Sentence:
    cut = f", data cut {row['data_cut']}" if row["data_cut"] else ""
    lead = f"{row['endpoint']} in {_called(row)}, by the {row['source_kind']}{cut}:"
    sentence = Sentence.quoting(row["locator"], row["quote"], lead)
    return sentence.model_copy(update={"dates": (row["data_cut"],) if row["data_cut"] else ()})


def _superseded(snapshot: Snapshot, rows: list[Row]) -> Iterator[Sentence]:
    earlier = snapshot.rows(
        "FROM gold.evidence WHERE list_contains(?::VARCHAR[], superseded_by) ORDER BY published_on DESC LIMIT 2",
        [[row["evidence_id"] for row in rows]],
    )
    return (Sentence.quoting(row["locator"], row["quote"], f"An earlier {row['source_kind']} had", SUPERSEDED) for row in earlier)


def compared(snapshot: Snapshot, question: Question) -> Reply | None:
    if not question.take(r"head[ -]to[ -]head|directly compar\w+|compar\w+ directly|(?:trials?|stud(?:y|ies)) (?:that )?compar\w+"):
        return None
    drugs = question.drugs(snapshot)
    question.take(rf"{_OF_A_STUDY}|{COMPARING}|ever|tested|run|exists?|randomi[sz]ed|directly")
    if len(drugs) != 2 or question.left:
        return None
    found = head_to_head.head_to_head(snapshot, *(head_to_head.Drug(*drug) for drug in drugs))
    both = listed(drug.name for drug in drugs)
    query = ran("head-to-head", f"arms of {both}, among {found['trials_searched']:,} trials", found["trials"], covered=found["status"] != "not_covered")
    reply = Reply(queries=[query], warnings=[found["reason"]] if found["reason"] else [])
    for trial in found["trials"][:_SHOWN]:
        text = f"{_called(trial)} sets {both} against each other ({trial['reason']}), in the arms {listed(f'''“{arm['arm']}”''' for arm in trial['arms'])}."
        reply.sentences.append(Sentence(text=text, sources=(Source(locator=trial["locator"]),)))
    return reply
