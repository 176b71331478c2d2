"""Questions about the registry's record of a study, and lists of studies."""

import re

from assay.evidence import gate, indications
from assay.model.locator import Locator
from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence, Source
from assay.research.ask.leftovers import is_clear, telling
from assay.research.ask.phrases import COMPARING, Final, listed, ran, stale
from assay.research.ask.question import Question
from assay.store.snapshot import Row, Snapshot

_PEOPLE = r"patients|participants|subjects|people|volunteers|adults|children|kids|pts"
_STOPPING = (
    r"stop(?:ped)?|terminat(?:ed?|ion|ing)|withdr\w+|halt(?:ed|ing)?|suspen\w+|kill(?:ed)?|discontinu\w+|scrap(?:ped)?"
    r"|cancel\w*|abandon\w*|shut(?: down)?|pull(?:ed)?(?: the plug)?|axed?|cut short|paused?|shelved?"
    r"|(?:end|clos)(?:e|ed)? (?:early|prematurely)|end(?:ed)?(?=.*\b(?:early|prematurely))"
)
_STOPPED = ("Status", "Why stopped")
_OVERVIEW = ("Title", "Lead sponsor", "Phase", *_STOPPED, "Enrollment", "Primary completion")
# What is asked, and how the lines of a study's record that say it begin.
_FIELDS: dict[str, tuple[str, ...]] = {
    _STOPPING: _STOPPED,
    r"status|(?:still |currently )(?:enroll?ing|open|running|going|active)|recruiting|ongoing|happened|became|stand": (
        _STOPPED
    ),
    r"primary (?:end ?points?|outcomes?(?: measures?)?|objective)|main (?:end ?point|outcome)": ("Primary endpoint",),
    r"secondary (?:end ?points?|outcomes?(?: measures?)?)": ("Secondary endpoint",),
    r"primary completion": ("Primary completion",),
    r"complet(?:ion|ed?)|finish(?:ed)?|wrap(?:ped)? up|concluded?|end date|read ?out|(?:end|done|over)(?=\W*$)": (
        "Status",
        "Primary completion",
        "Study completion",
    ),
    r"start(?:ed)?|beg[iau]n|kick(?:ed)? off|launch(?:ed)?|initiat(?:ed?|ion)|commenced?": ("Start",),
    rf"(?:how many|number of)(?= (?:\w+ ){{0,2}}(?:{_PEOPLE})\b)|enroll?(?:ment|ed)?|recruit(?:ed|ment)?"
    r"|(?:sample )?size"
    r"|how (?:big|large)|(?-i:N)": ("Enrollment",),
    r"(?:who (?:is|was) the )?(?:lead )?sponsor\w*"
    r"|(?:who|which company)(?:'s| is| was)? (?:sponsor\w+|runs|running|ran|behind|conduct\w+|fund\w+|lead\w*)"
    r"|whose": ("Lead sponsor",),
    r"collaborators?|partners?": ("Collaborators",),
    r"(?:phase|stage)(?![ -](?:[1-4]|i{1,3})[ab]?\b)": ("Phase",),
    r"design(?:ed)?|randomi[sz]ed|(?:double-)?blind(?:ed|ing)?|masking|masked|open[ -]label": (
        "Phase",
        "Allocation",
        "Masking",
        "Official title",
    ),
    r"conditions?|indications?|diseases?|tumou?r types?": ("Conditions", "Title"),
    r"(?:treatment )?arms|comparators?|control(?: arm| group)?|(?:placebo-)?controlled|compared (?:with|to|against)": (
        "Arm",
    ),
    r"(?:(?<=which )|(?<=what ))(?:drugs?|treatments?|agents?)|interventions?": ("Title", "Intervention"),
    r"(?:minimum |maximum )?ages?(?: range| limits?)?|how old": ("Minimum age", "Maximum age"),
    r"results(?=.*posted)|post(?:ed)?(?: any| its)? results": ("Results first posted",),
    r"(?:official )?title": ("Title", "Official title"),
    r"tell me about|what is(?= ¦+\W*$)|summar\w+|overview|describe|testing|studying|evaluating"
    r"|about(?=\W*$)": _OVERVIEW,
}
OF_A_STUDY = (
    r"(?:clinical )?(?:trials?|stud(?:y|ies|ied))|regist(?:ry|ered)|clinicaltrials\.gov|ct\.gov"
    r"|record|current|latest|phase[ -](?:[1-4]|i{1,3})[ab]?|combination|combo|posted"
)
_OF_FIELDS = rf"when|why|if so|rationale|stated|early|prematurely|estimated|target(?:ed)?|sign\w* up|{_PEOPLE}|or not"
# These count some of a study's participants, and not its enrolment.
_SOME = (
    rf"(?:{_PEOPLE})\b(?: (?:were|have|had))? (?:{_STOPPING})|(?:{_PEOPLE})\b.*\b(?:complete[d]?|finish(?:ed)?"
    r"|receiv\w+|got|given|treated|achiev\w+|experienc\w+|suffer\w*|me[e]?t|reach\w*|remain\w*|arms?|groups?)"
)
_ENDED = ("TERMINATED", "WITHDRAWN", "SUSPENDED")
_STATUSES = {
    _STOPPING: _ENDED,
    r"recruiting|enroll?ing": ("RECRUITING", "ENROLLING_BY_INVITATION"),
    r"ongoing|active|running|underway": ("RECRUITING", "ENROLLING_BY_INVITATION", "ACTIVE_NOT_RECRUITING"),
    r"completed|finished": ("COMPLETED",),
}
_SHOWN = 6


def take_trials(snapshot: Snapshot, question: Question) -> list[Row]:
    """An acronym can be a word, so it counts only as it is registered or beside the word "trial"."""
    said = question.rest.lower()
    rows = snapshot.rows(
        """FROM gold.dim_trial WHERE contains($1, lower(nct_id))
               OR contains($2, regexp_replace(lower(acronym), '\\W', '', 'g'))
           ORDER BY length(acronym) DESC, nct_id""",
        [said, re.sub(r"\W", "", said)],
    )
    found = [row for row in rows if question.take(row["nct_id"])]
    for row in rows:
        name = "[- ]?".join(re.findall(r"[^\W\d]+|\d+", row["acronym"] or ""))
        is_code = bool(re.search(r"\d", name))
        if (
            name
            and (row in found or not found)
            and question.take(name if is_code else rf"(?-i:{name})|{name}(?= (?:trial|study))")
        ):
            found += [row] * (row not in found)
    for code in re.findall(r"(?i)\b[a-z]{4,}[- ]?[a-z]?\d{2,}\w*", question.rest) if not found else ():
        # Many a study's name stands only in its title. A drug's code stands in several.
        spelled = r"(?i)[(/]{}[)/]".format("[- ]?".join(re.findall(r"[^\W\d]+|\d+", code)))
        titled = snapshot.rows("FROM gold.dim_trial WHERE regexp_matches(concat(title, official_title), ?)", [spelled])
        found += titled if len(titled) == 1 and question.take(re.escape(code)) else []
    return found


def _matching(snapshot: Snapshot, question: Question) -> tuple[list[Row], int]:
    """The studies that have the sponsor, drugs, phase and other words of a question, and how many such marks it has."""
    sponsors = [company.key for company in question.companies()]
    drugs = question.drugs(snapshot)
    phase = re.search(r"(?i)phase[ -]([1-4]|i{1,3})[ab]?\b", question.text)
    rows = snapshot.rows(
        """SELECT trial.*, coalesce(given, []) AS given FROM gold.dim_trial AS trial
           LEFT JOIN (SELECT nct_id, list(drug_key) AS given FROM gold.trial_arms GROUP BY 1) USING (nct_id)
           WHERE len($1) = 0 OR list_contains($1, company_key) ORDER BY start_date DESC, nct_id""",
        [sponsors],
    )
    rows = [row for row in rows if all(drug.keys & set(row["given"]) for drug in drugs)]
    number = phase and (phase[1] if phase[1].isdigit() else str(len(phase[1])))
    rows = [row for row in rows if not number or number in (row["phase"] or "")]
    said = len(telling(question))
    marks = len(drugs) + len(sponsors) + bool(phase) + min(said, 2)
    return [row for row in rows if not telling(question, _subject(question, row))], marks if drugs else marks - 1


def _subject(question: Question, trial: Row) -> str:
    """A study's own words, and the question's for the same diseases."""
    titles = f"{trial['title']} {trial['official_title']}"
    diseases, rest = indications.split(question.rest)
    is_its = diseases and set(diseases) <= set(indications.split(titles)[0])
    theirs = set(indications.plain(question.rest).split()) - set(rest.split()) if is_its else ()
    return " ".join([titles, trial["sponsor"] or "", *theirs])


def is_about(snapshot: Snapshot, question: Question, trials: list[Row], *, verbs: bool = False) -> bool:
    """Whether the words that are left only name the studies' own sponsors, drugs and subjects."""
    arms = snapshot.rows("SELECT drug_key FROM gold.trial_arms WHERE nct_id IN ?", [[t["nct_id"] for t in trials]])
    known = " ".join(_subject(question, trial) for trial in trials)
    keys = {trial["company_key"] for trial in trials}
    are_sponsors = all(each.key in keys or str(each).split()[0] in known for each in question.companies())
    are_given = all(drug.keys & {arm["drug_key"] for arm in arms} for drug in question.drugs(snapshot))
    return are_sponsors and are_given and is_clear(question, known, verbs=verbs)


def called(trial: Row) -> str:
    return (
        f"{trial['nct_id']} ({trial['acronym']})"
        if trial["acronym"] and not re.search(r"\b\d", trial["acronym"])
        else trial["nct_id"]
    )


def record(snapshot: Snapshot, question: Question) -> Reply | None:
    trials = take_trials(snapshot, question)
    if not (trials or question.says("trial|study")) or question.says(_SOME):
        return None
    asks_why = question.says("why|reasons?|rationale|what (?:killed|caused|led)")
    asked = question.asks({"end(?:ed|ing)?": _STOPPED} if asks_why else {}) + question.asks(_FIELDS)
    # "Randomized" then says who is counted.
    asked = [each for each in asked if "Allocation" not in each or not question.says("how many")]
    if not asked or (asks_why and _STOPPED not in asked):
        return None
    fields = list(dict.fromkeys(field for each in asked for field in each))
    fields += ["Study completion"] * (fields == list(_STOPPED) and question.says("when"))
    question.take(rf"{OF_A_STUDY}|{_OF_FIELDS}|{COMPARING}")
    is_named = bool(trials)
    if not is_named:
        trials, marks = _matching(snapshot, question)
        trials = [row for row in trials if row["why_stopped"] or not asks_why]
        # One drug alone does not tell the store's study of it from those that the store lacks.
        if not trials or trials[2:] or marks + asks_why < 2:
            return None
    elif not is_about(snapshot, question, trials, verbs=not question.says("how many")):
        return None
    # The registry knows whether a study was stopped.
    reply = Final() if asks_why and not any(trial["status"] in _ENDED for trial in trials) else Reply()
    for trial in trials:
        # A status alone is no answer to why a study stopped.
        told = _told(snapshot, trial, fields) if trial["why_stopped"] or not asks_why else []
        reply.queries.append(ran("trials", f"{', '.join(fields)} of {trial['nct_id']}", told))
        reply.sentences += told
        if asks_why and not told:
            reply.warnings.append(f"the registry has {trial['nct_id']} as {trial['status']}, with no reason to stop")
        if trial["status"] not in ("COMPLETED", "TERMINATED", "WITHDRAWN"):
            posted = gate.read(snapshot, Locator.parse(trial["locator"]))[0]["published_at"]
            reply.warnings += stale(f"the record of {trial['nct_id']}", posted, snapshot.as_of)
    return reply


def _told(snapshot: Snapshot, trial: Row, fields: list[str]) -> list[Sentence]:
    pages = {trial["locator"]: gate.read(snapshot, Locator.parse(trial["locator"]))[1].text}
    design = """SELECT doc_id || '#p' || page_no AS locator, text FROM gold.pages WHERE doc_id = ?
                AND printed_page IN ('Arms and interventions', 'Endpoints', 'Eligibility') ORDER BY page_no"""
    if not set(fields) <= set(_OVERVIEW):
        pages |= {row["locator"]: row["text"] for row in snapshot.rows(design, [trial["doc_id"]])}
    sources = []
    for field in fields:
        # An endpoint is only whole with its time frame, which follows it.
        timed = r"(?:(?:\n(?!\w+ endpoint: ).*)*?\n(Time frame: .*))?" * field.endswith("endpoint")
        pattern = rf"(?m)^({field}(?: \([\w ]+\))?: .*){timed}"
        found = [(locator, match) for locator, text in pages.items() for match in re.finditer(pattern, text)]
        sources += [Source(locator=at, quote=line) for at, match in found[:_SHOWN] for line in match.groups() if line]
    if not sources:
        return []
    text = f"The registry's record of {called(trial)} has {listed(f'“{each.quote}”' for each in sources)}."
    return [Sentence(text=text, sources=tuple(sources))]


def listing(snapshot: Snapshot, question: Question) -> Reply | None:
    """The studies of a drug or a sponsor."""
    if not question.says(r"(?:which|what|list|how many|any|name|show)\b.{0,60}\b(?:trials|studies)"):
        return None
    statuses = {status for each in question.asks(_STATUSES) for status in each}
    question.take(rf"{OF_A_STUDY}|sponsor\w*|why|early")
    if question.says(r"(?:trials|studies) (?:show\w*|found|find)|results?|plan\w*|will"):
        return None
    rows, marks = _matching(snapshot, question)
    rows = [row for row in rows if not statuses or row["status"] in statuses]
    if marks < 0 or not rows:
        return None
    # A sponsor's own reports tell more of its trials than the few records that the store may have.
    reports = "FROM gold.documents WHERE company_key = ? AND form IN ('10-K', '10-Q') AND page_count > 0"
    if not marks and question.named and snapshot.rows(reports, [rows[0]["company_key"]]):
        return None
    reply = Reply(queries=[ran("trials", "studies with that drug, sponsor, phase and status", rows)])
    count = Quantity.counted("studies", (row["nct_id"] for row in rows))
    text = f"The store has the registry's record of {count} such {'studies' if rows[1:] else 'study'}."
    sources = tuple(Source(locator=row["locator"]) for row in rows[:_SHOWN])
    reply.sentences = [Sentence(text=text, quantities=(count,), sources=sources)]
    reply.sentences += (each for row in rows[:_SHOWN] for each in _told(snapshot, row, ["Title", *_STOPPED]))
    reply.warnings.append("the registry may have studies that the store lacks")
    reply.warnings += [f"these are the {_SHOWN} that started last"] * bool(rows[_SHOWN:])
    return reply
