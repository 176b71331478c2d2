"""Questions for the findings: by the detector that a question calls for, and by their words."""

import re
from datetime import date
from typing import NamedTuple

from assay.model.questions import Reply
from assay.model.sentences import Sentence
from assay.research import wording
from assay.research.ask.leftovers import is_clear, telling
from assay.research.ask.passages.lexicon import lexicon
from assay.research.ask.periods import SLACK, When, span_of, take_periods
from assay.research.ask.phrases import COMPARING, WHAT_PRICE, Final, Partial, listed, of_company, ran, stale
from assay.research.ask.question import Drug, Question
from assay.research.findings import weighed
from assay.search.shelf import Company
from assay.search.words import words
from assay.store.snapshot import Row, Snapshot


class Topic(NamedTuple):
    kinds: str
    """Kinds of finding, or whole detectors."""
    names: str
    """The words for its subject."""
    needs: str = ""
    """Words of which the question must have one too, or it only asks what a page says of that subject."""
    summary: str = ""
    """A pattern that a finding's summary must have."""
    is_final: bool = False
    """Whether only a comparison of documents can tell, so that no page could."""


_ADDING = r"new(?:ly)?|add(?:ed|s|itions?)?|introduc\w+|first time|appear\w*"
_REMOVING = r"remov\w+|drop(?:ped|s)?|delet\w+|disappear\w*|no longer|t(?:ake|ook|aken) out"
_NEWS = (
    rf"chang\w+|{_ADDING}|{_REMOVING}|differ\w*|updat\w+|revis\w+|reword\w*|rewr\w+|shift\w*|evolv\w+|edit\w*"
    r"|drift\w*"
)
_ODD = r"unusual|odd|worr\w+|concern\w*|suspicious|red flags?|flag(?:s|ged)?|signs?|anomal\w+|st(?:an|oo)ds? out"
_OUTGROWING = (
    rf"out(?:gr[eo]w|pac|strip|r[au]n)\w*|faster|slower|ahead of|pil\w+|buil[dt]\w*|balloon\w*|swell\w*|bloat\w*|lag\w*"
    r"|relative to|keep\w* (?:pace|up)|in line|diverg\w+|stretch\w*|gr[eo]w\w*|ris\w+|rose|jump\w*|spik\w+"
    rf"|trend\w*|{_ODD}"
)
_RESERVES = r"gross[ -]to[ -]net|gtn|(?:sales|revenue|product) (?:deductions?|allowances?|reserves?)"
_ACCOUNTS = r"(?=rebate|charge-?back|returns\b)"
_RISKS = r"risk[ -]factors?|item 1a|(?<=new )risks?|risks?(?=.*\b(?:add|drop|remov|chang))"
_SAYING = r"answer|say|comment|give|disclose|discuss|provide|address|share|quantify|talk|guide|get into"
_TALKING = r"talk\w*|mention\w*|discuss\w*|saying|bring\w* up"
# The first that fits decides, so the narrower come first.
_TOPICS = (
    Topic(
        "deflection",
        r"dodg\w+|deflect\w*|evad\w+|evasive\w*|duck\w*|side-?step\w*|punt\w*|stonewall\w*|non-?answers?|unanswered"
        r"|cagey"
        rf"|(?:declin\w+|refus\w+|fail\w*|unwilling) to (?:{_SAYING})|avoid\w* (?:answering|questions?)|skirt\w*"
        rf"|(?:not|wouldn't|won't|didn't|couldn't) (?:{_SAYING})|straight answer",
        is_final=True,
    ),
    Topic(
        "dropped_topic",
        rf"(?:stop\w*|quit|no longer) (?:{_TALKING})|(?:go|gone|went) (?:quiet|silent)"
        rf"|(?:{_REMOVING}|vanish\w*)(?=.*\bcalls?\b)",
        is_final=True,
    ),
    Topic(
        "new_phrase",
        rf"(?:start\w*|beg[iau]n) (?:{_TALKING})|(?:new (?:topics?|phrases?|themes?|words?|terms?|language)|buzzwords?"
        r"|first time)(?=.*\bcalls?\b)",
        is_final=True,
    ),
    Topic("label_change", r"label(?:s|l?ing)?|prescribing information|package insert", _NEWS),
    Topic(
        "runway_guidance_change reworded",
        r"(?:cash )?runway",
        rf"{_NEWS}|extend\w*|shorten\w*|cut|mov\w+",
        "(?i)runway",
    ),
    Topic(
        "drift", r"hypothetical(?:ly)?", r"risks?(?: factors?)?|facts?|real\w*|materiali\w+", "^Was hypothetical", True
    ),
    Topic("drift", _RISKS, _NEWS, r"^[^“]*[Rr]isk factor", is_final=True),
    Topic("drift", r"md&a|management's discussion(?: and analysis)?", _NEWS, r"\(MD&A\)", is_final=True),
    Topic("drift", r"wording|language|disclosures?", _NEWS),
    Topic(
        "reworded trial_slip trial_date",
        r"slip\w*|delay\w*|postpon\w+|push\w* (?:back|out)|timelines?(?=.*\b(?:mov|chang|shift))",
        summary=r"^Date moved|(?i:completion)",
    ),
    Topic("noncurrent_inventory", r"inventor(?:y|ies)", r"non-?current|long-term"),
    Topic("inventory_outgrows_sales noncurrent_inventory", r"inventor(?:y|ies)(?: build-?up| levels?)?", _OUTGROWING),
    Topic("receivables_outgrows_sales", r"(?:accounts )?receivables?|a/r|collections", _OUTGROWING),
    Topic("receivables_outgrows_sales", r"dsos?|days sales outstanding"),
    Topic("working_capital", r"channel[ -]stuffing|stuffing the channel|earnings quality"),
    Topic("working_capital", r"working[ -]capital", _OUTGROWING),
    Topic(
        "reserve_release reserve_shortfall",
        rf"{_RESERVES}|{_ACCOUNTS}|reserves?",
        r"releas\w+|revers\w+|true[ -]?ups?|flatter\w*|changes? in estimates?",
    ),
    Topic("reserves", rf"{_RESERVES}|{_ACCOUNTS}", rf"{_OUTGROWING}|{_NEWS}|rate|percent\w*|mov\w+|happen\w*"),
    Topic(
        "segments",
        r"segments?|(?:product|reporting|revenue) (?:lines?|categor\w+|revenue)"
        r"|(?=recast|renam|reclassif|br[eo]a?ke? out of)",
        r"recast\w*|renam\w+|reclassif\w+|reorgani\w+|realign\w*|restructur\w+|regroup\w*|(?:split|br[eo]a?ke?n?) out"
        r"|chang\w+(?=.*(?:report|segments))|(?<=reporting )chang\w+",
    ),
    Topic("restatement segment_restated segment_left", r"restat\w+|revis\w+(?=.*\b(?:prior|previous|earlier))"),
    Topic(
        "subsequent_event", r"subsequent[ -]events?|after (?:the )?(?:quarter|period|year)(?:[ -]end(?:ed)?| closed)?"
    ),
    Topic("danger_zone_entry", r"danger[ -]zone", r"enter\w*|f[ae]ll\w* into|entry", is_final=True),
    Topic("danger_zone_exit", r"danger[ -]zone", r"le(?:ave|ft)|exit\w*|out of", is_final=True),
    Topic("tier_change", r"(?:ownership )?tiers?", rf"{_NEWS}|mov\w+|upgrad\w+|downgrad\w+", is_final=True),
    Topic("policy", r"tariffs?", summary="^[^“]*tariffs"),
    Topic("policy", r"mfn|most[ -]favou?red[ -]nations?(?: pricing)?", summary="^[^“]*(?:nation|drug-pricing)"),
    Topic(
        "policy",
        r"ira|inflation reduction act|(?:medicare )?(?:price )?negotiations?",
        summary="^[^“]*(?:IRA|Medicare|Part D)",
    ),
    Topic("policy", r"(?:drug[ -]pricing |pricing )?policy(?: risks?)?", r"expos\w+|risks?"),
    Topic("amount_moved", r"accru(?:als?|ed)|reserves?", r"chang\w+|mov\w+|r[io]se|f[ae]ll|(?:in|de)creas\w+"),
    Topic("footnotes", r"footnotes?|notes to the \w+(?: statements)?", rf"{_NEWS}|{_ODD}|buried|hidden|mov\w+"),
    Topic(
        "",
        r"red flags?|warning signs?|findings|needles|anything (?:unusual|odd|worrying|concerning|suspicious)"
        r"|(?:worry|worried|concerned) about|st(?:an|oo)ds? out",
    ),
    Topic("", r"what(?:'s| has| is| have)? (?:changed|new|different)|any(?:thing)? (?:new|changes)"),
)
_OF_FINDINGS = (
    r"recent\w*|financials?|statements|questions?|analysts?|earnings|calls?|sections?|language|wording|accounting"
    r"|topics?"
    r"|sales|revenues?|reserves?|accruals?|provisions?|expos\w+|execs|q&a|when|prior(?:[ -](?:period|year)s?)?"
    r"|subjects?"
    r"|previous(?:ly)?|earlier|versions?|guidance(?= *\W*$)|medicare|at risk|say|said|says|companies|biotechs"
    r"|last year's"
)
# Every company has these, and `assay screen` tells where it stands.
_ROUTINE = ("new_document", "danger_zone_entry", "danger_zone_exit", "tier_change")
# Of these, each report's finding outdates the one before.
_TRENDS = ("inventory", "receivables", "noncurrent", "working_capital", "runway", "danger_zone", "tier", "label")
_SHOWN, _RECENT_DAYS = 5, 183


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    fitting = (each for each in _TOPICS if _has(question, each.names) and _has(question, each.needs))
    if not (topic := next(fitting, None)) or question.says(f"why|{WHAT_PRICE}"):
        return None
    question.take(topic.names)
    question.take(topic.needs) if topic.needs else None
    since, periods = question.take("since"), take_periods(question, snapshot.as_of)
    companies, drugs = question.companies(), question.drugs(snapshot)
    question.take(rf"{_OF_FINDINGS}|{COMPARING}")
    left = [word[0] for word in telling(question)]
    # A speaker's name tells the company.
    is_of_any = question.says("(?:which|what) (?:companies|biotechs)") or (topic.kinds == "deflection" and left)
    if not (companies or drugs or is_of_any) or (left and not topic.kinds):
        return None
    rows = [row for row in _findings(snapshot, companies, drugs) if _is_of(row, topic)]
    if topic.kinds == "drift" and question.says(_ADDING) != question.says(_REMOVING):
        rows = [row for row in rows if (row["kind"] == "removed") == question.says(_REMOVING)]
    rows = _within(rows, [when for when in periods if not when.is_latest], is_open=bool(since))
    rows = [row for row in rows if all(_speaks_of(row, word) for word in left)]
    if question.says("10-?k|annual report"):
        rows = [row for row in rows if not (row["fiscal_period"] or "").startswith("Q")]
    if rows and all(when.is_latest for when in periods):
        newest = max(row["published_at"] for row in rows)
        if question.says("latest|last|most recent|newest"):
            rows = [row for row in rows if row["published_at"] == newest]
        elif not topic.kinds and question.says(_NEWS):
            rows = [row for row in rows if (newest - row["published_at"]).days <= _RECENT_DAYS]
    if topic.kinds.startswith(_TRENDS) and not periods:
        rows.sort(key=lambda row: row["published_at"], reverse=True)
    made = _told(snapshot, rows, companies, drugs, " ".join([topic.kinds or "every detector", *left]), bool(periods))
    if topic.is_final and not left:
        return Final(made.sentences, queries=made.queries, warnings=made.warnings)
    # A page may have the very figure or reason, of which a finding tells only the change.
    is_partial = topic.kinds == "policy" or (left and not topic.is_final)
    return Partial(made.sentences, queries=made.queries, warnings=made.warnings) if is_partial else made


def by_words(snapshot: Snapshot, question: Question) -> Reply | None:
    """A finding whose summary has every telling word. This is for a question that no page has answered."""
    periods = [when for when in take_periods(question, snapshot.as_of) if not when.is_latest]
    companies, drugs = question.companies(), question.drugs(snapshot)
    left = [word[0] for word in telling(question)]
    if not (companies or drugs) or sum(map(str.islower, left)) < 2 or question.says(WHAT_PRICE):
        return None
    rows = [row for row in _findings(snapshot, companies, drugs) if row["kind"] not in (*_ROUTINE, "deflection")]
    rows = [row for row in rows if set(words(" ".join(left))) <= set(words(row["summary"]))]
    rows = _within(rows, periods, is_open=False)[:2]
    return _told(snapshot, rows, companies, drugs, " ".join(left), bool(periods)) if rows else None


def _has(question: Question, pattern: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:{pattern})\b", question.text))


def _findings(snapshot: Snapshot, companies: list[Company], drugs: list[Drug]) -> list[Row]:
    """The weightiest first."""
    rows = snapshot.rows(
        """SELECT finding.*, fiscal_period, period_end FROM gold.findings AS finding
           LEFT JOIN (SELECT doc_id, fiscal_period, period_end FROM gold.documents) USING (doc_id)
           WHERE kind <> 'new_document' AND (len($1) = 0 OR list_contains($1, company_key) OR company_key IS NULL)
           ORDER BY finding_id""",
        [[company.key for company in companies]],
    )
    for drug in drugs:
        known = snapshot.rows("SELECT name FROM gold.drug_names WHERE drug_key IN ?", [list(drug.keys)])
        names = re.compile(
            "|".join(rf"\b{re.escape(name)}\b" for name in (drug.name, *(r["name"] for r in known))), re.I
        )
        rows = [row for row in rows if names.search(_text(row))]
    return [row for _, row in weighed(snapshot, [row for row in rows if row["company_key"] or drugs])]


def _text(row: Row) -> str:
    return " ".join(filter(None, (row[name] for name in ("summary", "drug", "quote", "before_quote"))))


def _is_of(row: Row, topic: Topic) -> bool:
    kinds = set(topic.kinds.split())
    fits = kinds & {row["kind"], row["detector"]} if kinds else row["kind"] not in _ROUTINE
    return bool(fits and re.search(topic.summary, row["summary"]))


def _speaks_of(row: Row, word: str) -> bool:
    text, said = f" {' '.join(words(_text(row)))} ", words(word)
    return bool(said) and any(f" {' '.join(each)} " in text for each in {said, *lexicon().alike.get(said, ())})


def _within(rows: list[Row], periods: list[When], *, is_open: bool) -> list[Row]:
    """A finding is of its report's period, or else of the day that brought it. Between two periods, the later's."""
    if not periods:
        return rows
    when = max(periods, key=lambda when: span_of(when)[1])
    first, last = span_of(when)

    def day_of(row: Row) -> date:
        if quarter := re.fullmatch(r"Q([1-4]) (\d{4})", row["fiscal_period"] or ""):
            return span_of(When(int(quarter[2]), int(quarter[1]), 3))[1] - SLACK
        day: date = row["period_end"] - SLACK if row["period_end"] else row["published_at"]
        return day

    if is_open:
        return [row for row in rows if row["published_at"] >= first]
    # A restatement is asked for by the period that it restates.
    days = {row["finding_id"]: re.findall(r"\d{4}-\d\d-\d\d", row["summary"]) for row in rows}
    found = [
        row
        for row in rows
        if first <= day_of(row) <= last
        or (row["kind"] == "restatement" and any(f"{first}" <= day <= f"{last}" for day in days[row["finding_id"]]))
    ]
    # A whole year's question is first of all its annual report's.
    return sorted(found, key=lambda row: abs(day_of(row) - last) > 3 * SLACK)


def _told(
    snapshot: Snapshot, rows: list[Row], companies: list[Company], drugs: list[Drug], sought: str, is_dated: bool
) -> Reply:
    groups = {str(each): [row for row in rows if row["company_key"] == each.key] for each in companies}
    if drugs or not companies:
        groups = {listed([drug.name for drug in drugs] or ["any company"]): rows}
    made = Reply()
    for name, own in groups.items():
        # Two reports often bring the same finding.
        first = {(row["ticker"], row["summary"]): row for row in reversed(own)}
        shown = [row for row in own if first[row["ticker"], row["summary"]] is row][: max(2, _SHOWN // len(groups))]
        made.queries.append(ran("findings", f"{sought} on {name}", own))
        made.sentences += (each for row in shown for each in _finding(row))
        if not shown:
            made.warnings.append(f"no such finding on {name} is in the store")
        elif not is_dated:
            newest = max(row["published_at"] for row in shown)
            made.warnings += stale(f"the newest of these on {name}", newest, snapshot.as_of, is_last=False)
        if own[len(shown) :]:
            made.warnings.append(f"these are {len(shown)} of {len(own):,} on {name}. `assay findings` has them all")
    return made


def _finding(row: Row) -> list[Sentence]:
    said = of_company(" ".join(filter(None, [row["ticker"], str(row["published_at"])])), wording.finding(row))
    told = [said.model_copy(update={"dates": (*said.dates, row["published_at"])})]
    # These summaries say where the words are, and not what they are.
    if row["kind"] == "label_change" and row["quote"]:
        told.append(Sentence.quoting(row["locator"], row["quote"], "It then said"))
    if row["kind"] == "deflection":
        told.append(Sentence.quoting(row["locator"], row["quote"], "The answer was"))
    return told


def going_concern(snapshot: Snapshot, question: Question) -> Reply | None:
    if not question.take("going[ -]concern"):
        return None
    companies = question.companies()
    question.take(r"substantial|doubts?|warn\w*|language|raised?|ability|auditors?|risk|qualification|opinion|filings")
    is_everyone = not companies and question.take("companies|biotechs|who|names")
    if not (companies or is_everyone) or not is_clear(question):
        return None
    rows = snapshot.rows(
        """SELECT DISTINCT ON (company_key) * FROM gold.going_concern
           WHERE len($1) = 0 OR list_contains($1, company_key)
           ORDER BY published_at DESC""",
        [[company.key for company in companies]],
    )
    rows = [row for row in rows if companies or row["stance"] == "raised"]
    reply = Reply(
        queries=[ran("going concern", f"the last word of {listed([*map(str, companies)] or ['each company'])}", rows)]
    )
    for row in rows[:_SHOWN]:
        lead = f"{row['ticker'] or 'The company'}, on {row['published_at']}:"
        reply.sentences.append(Sentence.quoting(row["locator"], row["quote"], lead))
        reply.warnings += stale(f"what {row['ticker']} last said of it", row["published_at"], snapshot.as_of)
    silent = [company for company in companies if company.key not in {row["company_key"] for row in rows}]
    reply.warnings += [f"no statement on going concern was read from the documents of {each}" for each in silent]
    return reply
