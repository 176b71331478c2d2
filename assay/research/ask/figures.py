"""Questions about reported numbers: which lines, of which companies, for which periods, and what to work out."""

import re
from dataclasses import replace

from assay.model.questions import Reply
from assay.research.ask import labelled, lines, series
from assay.research.ask.arithmetic import Plan, answer
from assay.research.ask.leftovers import pass_over_verb
from assay.research.ask.lines import Formula, Line
from assay.research.ask.periods import Calendar, When, take_periods
from assay.research.ask.phrases import COMPARING, COUNT, count_of
from assay.research.ask.question import Question
from assay.research.ask.series import Series
from assay.search.shelf import Company
from assay.store.snapshot import Row, Snapshot

_REPORTING = (
    r"total(?:ed|led|s)?|generated?|generating|record(?:ed)?|post(?:ed)?"
    r"|book(?:ed)?|recogni[sz]ed?|spen[dt]|incur(?:red)?"
    r"|h[oe]ld|carry(?:ing)?|carried|(?:bring|brought|take|took|come|came) in|sit(?:s|ting)?|sat|looks? like"
    r"|(?:comes?|came|amount(?:s|ed)?) to|reach(?:ed)?"
    r"|finish(?:ed)?|exit(?:ed)?|left|overall|whole|entire|alone|(?:on (?:its|the) )books|in the bank|per(?= the)|cover"
    r"|ma[dk]e|earn(?:ed)?|pa(?:y|id)|stand|stood|big|large"
    r"|(?:on (?:its|the) )?balance sheet|income statement|balance"
    r"|(?<!non-)gaap|in [mb]illions|consolidated|outstanding|money"
)
_CHANGING = (
    r"gr[oe]w(?:th|n|ing)?(?: rate)?|chang(?:ed?|es)|(?:in|de)creased?|declined?|f[ae]ll|r[io]se|drop(?:ped)?|shr[ia]nk"
    r"|plung\w+|plummet\w*|tumbl\w+|slump\w*|collaps\w+|ero[ds]\w+|slid(?:e)?|soar\w*|surg(?:e|ed)|jump(?:ed)?"
    r"|climb(?:ed)?"
    r"|(?:cut|trim|reduce|boost)(?= ¦)|(?<=how )(?:far|quickly|sharply)|(?:go|went) (?:up|down)|up or down"
    r"|widen(?:ed)?|narrow(?:ed)?|trend(?:ed)?|move[d]?"
)
_YEAR_AGO = (
    r"y/?o/?y|year[ -]o(?:ver|n)[ -]year"
    r"|(?:the )?(?:same (?:quarter|period) )?(?:a year (?:ago|earlier|before)|year-ago"
    r"|(?:of |in )?(?:the )?(?:prior|previous)[ -]year|the year before)(?: (?:quarter|period))?"
)
_QUARTER_AGO = r"q/?o/?q|quarter[ -]o(?:ver|n)[ -]quarter|sequential(?:ly)?|(?:prior|previous) quarter"
_GREATER = r"higher|highest|larger|largest|bigger|biggest|greater|more|most|lower|lowest|smaller|less|least|faster"
_SHARE = r"(?:percent(?:age)?|%|share|proportion|fraction|portion) of"
_BEST = (
    rf"(?:top|best|biggest|largest|highest)(?:[ -](?P<n>{COUNT}))?(?:[ "
    rf"-]selling)? (?P<what>product|drug|medicine|brand|segment)s?"
)
_RESERVES = r"gross[ -]to[ -]net|gtn|rebates?|charge-?backs?|(?:sales|product) (?:returns|allowances|discounts)|returns"
# These ask for a cause, a method or a use, in words that are otherwise small.
_NOT_A_NUMBER = r"what ma[dk]es?|(?:on|from|for)\W*$|where\b(?!.*\b(?:stand|end|finish|come in|land))"
# A product's name with one of these and no line asks for its sales.
_OF_SALES = (
    r"how (?:much|big|large|fast|quickly)|sell|sold|gr[eo]w\w*|shr[ia]nk|did\b.*\b(?:do|perform|fare)|run[ -]rate"
    r"|^(?!.*\b(?:wh\w+|how|is|was|did|does|has|any)\b).*\d"
)
_HOW = r"how (?!much|many|big|large|fast|high|deep)"
_LONGEST_LABEL, _LEADERS = 10, 3


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    if re.search(rf"(?i)\b(?:{_NOT_A_NUMBER})", question.text):
        return None
    plan = Plan()
    plan.years_back = bool(question.take(_YEAR_AGO))
    plan.quarters_back = bool(question.take(_QUARTER_AGO))
    plan.periods = take_periods(question, snapshot.as_of)
    companies = question.companies()
    question.take(r"(?:originally|first|initially|previously) report(?:ed)?|as (?:restated|revised|recast)")
    restated = bool(question.take(r"restated?|revised?|recast"))
    if restated and not plan.periods:
        return None
    # A filer's own label may hold any of the words that the other readings take.
    replies = []
    for read in (_named_lines, _reserves, _printed_line):
        asked, own = question.fresh(), replace(plan, missing=[])
        if (found := read(snapshot, asked, companies, own)) and not asked.left:
            if re.search(rf"(?i)\b{_HOW}", question.text) and not (own.changes or own.compares or own.periods):
                return None
            # Nearly any verb would turn a balance into a flow, as "scrap" does inventory.
            if asked.passed_over and any(each.is_balance for each in found):
                return None
            own.periods = _spanned(asked, own)
            # A filer may print a usual name over an unusual concept, which a later reading finds.
            replies.append(answer(snapshot, found, own))
            question.passed_over = asked.passed_over
            if any(each.points for each in found):
                return replies[-1]
    return next(iter(replies), None)


def _take_arithmetic(question: Question, plan: Plan) -> None:
    plan.compounds = bool(question.take(r"cagr|compound(?:ed)? (?:¦+ )?growth(?: rate)?"))
    plan.changes = bool(question.take(_CHANGING)) or plan.years_back or plan.quarters_back or plan.compounds
    plan.sums = bool(question.take(r"combined|together|sum|cumulative|add(?:ed)? up"))
    plan.sums |= question.says("(?:four|4) quarters") and not plan.changes
    plan.compares = bool(question.take(rf"{_GREATER}|difference|gap|rank(?:ed)?|exceed(?:ed)?"))
    plan.compares |= bool(question.take(COMPARING)) and question.says("compar\\w+|versus|vs")
    if plan.changes or plan.compares:
        question.take(r"percent(?:age)?(?: terms)?|%|than|who|one|over|since|fast|companies")
    if plan.periods[1:]:
        question.take("through|over")
    question.take(_REPORTING)


def _spanned(question: Question, plan: Plan) -> list[When]:
    """From 2021 to 2024 is four years, unless only the change between its ends is asked for."""
    if len(plan.periods) == 1 and question.says("since"):
        return [plan.periods[0], When(quarter=plan.periods[0].quarter, months=plan.periods[0].months)]
    if len(plan.periods) != 2 or not question.says(r"from .* (?:to|through)|through|\d{4}-\d{4}"):
        return plan.periods
    first, last = plan.periods
    if (plan.changes and not question.says("trend\\w*|each")) or not (
        first.year and last.year and first.months == last.months == 12
    ):
        return plan.periods
    return [replace(first, year=year) for year in range(first.year, last.year + 1)] or plan.periods


def _named_lines(snapshot: Snapshot, question: Question, companies: list[Company], plan: Plan) -> list[Series]:
    """Lines that every company has, and the revenue of products, segments and regions."""
    if best := question.take(_BEST):
        return _best_sellers(snapshot, question, companies, plan, best)
    share, ratio = question.take(_SHARE), question.take("ratio|divided by")
    profit = question.take(r"segment (?:operating )?(?:profit|income|earnings)(?: before tax)?")
    regions = labelled.take_regions(question)
    before = question.rest
    said = {match.start(): line for line in lines.LINES if (match := question.take(line.pattern))}
    if question.says("burn\\w*|generated?|used?|consumed?|provided?") and len(said) > 1:
        said = {start: line for start, line in said.items() if line is not lines.CASH or question.says("and")}
    selling = question.says(r"how much|what did\b.*\b(?:of|in sales)") and question.take(
        r"sell|sold|(?:bring|brought) in|generated?"
    )
    earning = question.says("(?:how much|what) did") and question.says("earn|make")
    # With no line named, sales are meant only of a product or a segment.
    is_implied = not (said or profit or selling)
    if not (said or profit) and (selling or earning or question.says(_OF_SALES)):
        said[0] = lines.REVENUE
    if is_implied and question.says(r"spen[dt]|pa(?:y|id)|incur\w*|h[oe]ld|carry"):
        return []
    wanted = [said[start] for start in sorted(said)]
    # To lose revenue is not to make a loss.
    if not (wanted or profit) or (wanted[1:] and question.says("los[et]")):
        return []
    _take_arithmetic(question, plan)
    question.take("where")
    parts: list[Series] = []
    if profit or (lines.REVENUE in wanted and question.left):
        rows = labelled.segment_lines(snapshot, companies, "profit" if profit else "revenue")
        labels = labelled.take_labels(question, rows, _brands(snapshot, question.fresh()))
        labels = labels or ([] if profit else _only_product(snapshot, question, companies, plan))
        parts = [each for rows in labels for region in regions for each in labelled.of_label(rows, region)]
        if parts:
            question.take(
                r"net|segments?|business|division|franchise|unit|products?|drug"
                r"|vaccines?|account(?:ed)?|c[oa]me|represent(?:ed)?|up|contribut\w+|perform(?:ed)?|fared?|terms"
                r"|run[ -]rate"
            )
            companies = companies or list(dict.fromkeys(part.company for part in parts))
    if not parts and regions != [None]:
        parts = [
            labelled.of_region(snapshot, company, region)
            if region
            else series.of_line(snapshot, company, lines.REVENUE)
            for company in companies
            for region in regions
        ]
        question.take("c[oa]me")
    plan.missing = question.strangers()
    if is_implied and earning and not parts:
        wanted, is_implied = [lines.NET_INCOME], False
    if question.says(r"how much\b.*\bfrom" if is_implied else "how much|what did"):
        pass_over_verb(question)
    if not companies and not question.left and len(wanted) == 1 and regions == [None] and not (share or ratio):
        return _leaders(snapshot, question, wanted[0], plan)
    if question.left or not companies or (profit and not parts) or (is_implied and not parts):
        return []
    plan.missing += [f"this line of {each}" for each in companies if parts and each not in {p.company for p in parts}]
    if parts and not profit and wanted != [lines.REVENUE]:
        # Only revenue is reported by product and region: "R&D expense for Keytruda" is another question.
        return []
    if parts and (share or ratio):
        return [_share(part, series.of_line(snapshot, part.company, lines.REVENUE), "%") for part in parts]
    if share or ratio:
        if len(wanted) != 2:
            return []
        # "What share of revenue went on R&D" names the whole first.
        over, under = reversed(wanted) if share and share.start() < min(said) else wanted
        pairs = (_of_each(snapshot, [company], [over, under]) for company in companies)
        return [_share(first, second, "%" if share else "") for first, second in pairs]
    if parts and question.says(r"(?:and|vs|versus|to|with) (?:its )?total (?:revenues?|sales)"):
        parts += _of_each(snapshot, companies, wanted)
    if wanted == [lines.CASH] and "equivalent" not in before.lower():
        # "Cash" as often means all that is liquid.
        wanted.append(lines.LIQUIDITY)
    return parts or _of_each(snapshot, companies, wanted)


def _of_each(snapshot: Snapshot, companies: list[Company], wanted: list[Line | Formula]) -> list[Series]:
    def of(company: Company, line: Line | Formula) -> Series:
        found = series.of_line(snapshot, company, line)
        if found.points or not (isinstance(line, Line) and line.printed):
            return found
        return replace(labelled.of_words(snapshot, company, [line.printed]) or found, name=line.name)

    return [of(company, line) for line in wanted for company in companies]


def _leaders(snapshot: Snapshot, question: Question, line: Line | Formula, plan: Plan) -> list[Series]:
    """The companies with the most of something, in one calendar period."""
    if not (isinstance(line, Line) and line.measure and question.says("highest|largest|biggest|most(?! recent)")):
        return []
    if len(plan.periods) != 1 or plan.periods[0].is_latest or plan.changes:
        return []
    [when] = plan.periods
    rows = snapshot.rows(
        """SELECT company_key, facts.ticker, company FROM gold.facts JOIN gold.companies USING (company_key)
           WHERE measure = $1 AND unit = 'USD' AND valid_to IS NULL AND abs(period_end - $2::DATE) <= 7
               AND (period_start IS NULL OR round((period_end - period_start) / 30.4) = $3)
           ORDER BY value * $4 DESC""",
        [
            line.measure,
            when.day or Calendar(12).end(when.year or 0, when.quarter or 4),
            when.months or 12,
            -1 if question.says("los[set]+|burn\\w*") else 1,
        ],
    )
    plan.periods = [When(day=when.day or Calendar(12).end(when.year or 0, when.quarter or 4), months=when.months or 12)]
    plan.notes = [f"this ranks the {len(rows):,} companies that have this figure in the store for such a period"]
    return _of_each(snapshot, [Company(*row.values()) for row in rows[:_LEADERS]], [line])


def _share(part: Series, whole: Series, unit: str) -> Series:
    name = f"{part.name} as a share of {whole.name}" if unit else f"ratio of {part.name} to {whole.name}"
    return series.computed(name, "part / whole", unit, {"part": part, "whole": whole})


def _only_product(snapshot: Snapshot, question: Question, companies: list[Company], plan: Plan) -> list[list[Row]]:
    """A company with one brand reports it as "product revenue", and not by its name."""
    drugs = question.fresh().drugs(snapshot)
    holders = (
        snapshot.rows(
            """SELECT company_key, any_value(ticker), any_value(company) FROM gold.exposure
           WHERE company_key IS NOT NULL
           GROUP BY 1 HAVING bool_and(list_has_any(drug_keys, $1::VARCHAR[])) AND bool_and(is_holder)
               AND bool_and(starts_with(lower(brand), $2) OR lower(drug) = $2)""",
            [list(drugs[0].keys), drugs[0].name.lower()],
        )
        if len(drugs) == 1
        else []
    )
    owners = [Company(*row.values()) for row in holders]
    if len(owners) != 1 or {company.key for company in companies} - {owners[0].key}:
        return []
    rows = snapshot.rows(
        """SELECT segments.* REPLACE ('Product revenue' AS label, '' AS members), company
           FROM gold.segments JOIN gold.companies USING (company_key)
           WHERE company_key = ? AND measure = 'revenue' AND regexp_matches(
               if(level = 'company', quote, label), '(?i)^\\W*(net )?product (revenue|sales)')
           ORDER BY published_at, terms""",
        [owners[0].key],
    )
    if rows:
        question.drugs(snapshot)
        plan.notes = [f"no line is named {drugs[0].name}, but the FDA's lists give {owners[0]} no other product"]
    return [rows] if rows else []


def _brands(snapshot: Snapshot, question: Question) -> dict[str, str]:
    """The brands of each drug that is asked for by its generic or code name. One brand never stands for another."""
    found = {}
    for drug in question.drugs(snapshot):
        rows = snapshot.rows(
            "SELECT lower(name) AS name FROM gold.drug_names WHERE kind = 'brand' AND drug_key IN ?", [list(drug.keys)]
        )
        if drug.name.lower() not in (brands := [row["name"] for row in rows]):
            found[drug.name] = "|".join(brand.removesuffix("s") for brand in brands)
    return found


def _best_sellers(
    snapshot: Snapshot, question: Question, companies: list[Company], plan: Plan, best: re.Match[str]
) -> list[Series]:
    question.take(rf"{lines.REVENUE.pattern}|{_REPORTING}")
    if len(companies) != 1 or plan.periods[1:] or question.left:
        return []
    level = "segment" if best["what"].lower() == "segment" else "product"
    plan.top = count_of(best["n"]) if best["n"] else 5 if best[0].lower().endswith("s") else 1
    by_label: dict[str, list[Row]] = {}
    for row in labelled.segment_lines(snapshot, companies, "revenue"):
        # Such lines as "Net product sales" and "All other" are no product.
        if row["level"] == level and not re.search(
            r"(?i)\b(?:products?|other|total|^alliance revenues$)\b", row["label"]
        ):
            by_label.setdefault(row["label"].lower(), []).append(row)
    return [each for rows in by_label.values() for each in labelled.of_label(rows, None)]


def _reserves(snapshot: Snapshot, question: Question, companies: list[Company], plan: Plan) -> list[Series]:
    if not (named := question.take_all(_RESERVES)):
        return []
    nature = "provision" if question.take("provisions?|deductions?|adjustments?") else "balance"
    if not question.take("reserves?|accrued|accruals?|liabilit(?:y|ies)|allowances?|balance") and nature == "balance":
        return []
    question.take("promotions")
    _take_arithmetic(question, plan)
    sales = [lines.REVENUE] if plan.compares and question.take(lines.REVENUE.pattern) else []
    component = re.search("rebate|charge|return|discount", named[0][0].lower())
    return [
        each
        for company in companies
        for each in labelled.of_reserves(snapshot, company, nature, component[0] if component else None)
    ] + _of_each(snapshot, companies, [*sales])


def _printed_line(snapshot: Snapshot, question: Question, companies: list[Company], plan: Plan) -> list[Series]:
    literal = question.fresh()
    _take_arithmetic(question, plan)
    if not question.left or question.left[_LONGEST_LABEL:] or question.says("why|who|when|where|describe|explain"):
        return []
    if not (plan.periods or question.says("how much|how many|what(?: was| is|'s)")):
        return []
    for said in dict.fromkeys([tuple(literal.left), tuple(question.left)]):
        found = {company: labelled.of_words(snapshot, company, said) for company in companies}
        if any(found.values()):
            plan.changes &= said == tuple(question.left)
            question.spend([(0, len(question.rest))])
            return [each or Series(company, " ".join(said), "figures") for company, each in found.items()]
    return []
