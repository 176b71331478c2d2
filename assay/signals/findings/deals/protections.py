"""What lets the buyer walk away, and what the target pays if it does so itself."""

import re
from collections.abc import Iterator

from assay.signals.findings.deals.names import called, called_last
from assay.signals.findings.deals.parties import Sides
from assay.signals.findings.deals.text import Money, Span, Term, Text, priced

_MAE = r"Material Adverse (?:Effect|Change)"
# The target's own definition, a mention of the defined term, or a closing condition in plain words.
_MAE_CLAUSES = (
    rf'" ?(?:Company |Target )?(?i:{_MAE}) ?"[^."]{{0,80}} (?:means?|shall)\b',
    rf"(?<!Parent ){_MAE}",
    rf"(?i)\b(?:absence of|no|not (?:have |having )?(?:occurred|been|had|suffered|experienced))\b[^.;]{{0,120}}{_MAE}",
)

_FEE = re.compile(
    r"(?:[Tt]erminat\w+|[Bb]reak[- ]?[Uu]p|[Bb]reak) (?:[Ff]ee|[Pp]ayment|Amount|[Cc]ompensation)\b"
    r"|Company (?:Fee|Payment)\b"
    r"|\b(?:pay|paid)\b(?:(?!advis|bank|broker|[Ee]xpense)[^.;$]){0,120}? (?:a (?:[\w-]+ )?fee|the sum)\b"
)
_NAME = re.compile(r'" ?((?:[A-Z][\w-]* ){0,5}(?:Fee|Payment|Amount|Compensation|Reimbursement|Expenses|Cap))[,.]? ?"')
_LINK = (
    r"(?:[ ,]+(?:of|in|an?|the|amount|sum|equal|equals|to|cash|aggregate|is|be|shall|will|would|total|fee"
    r"|approximately|payable|by wire transfer|immediately available funds))*"
)
_LEADS_TO = re.compile(
    rf'(?i)(?:fee|payment|amount|sum)"?(?: \([^()]*\))?(?: payable by [\w ]{{1,50}}?)?{_LINK}[ ,]+'
    rf"(?:[a-z, -]{{0,90}}dollars[\w /]{{0,20}} \()?$"
)
_NAMED_AFTER = re.compile(
    r'\)?(?:[^$";]{0,160}\bor\b[^$";]{0,200}\$)?(?:[^$".;]|\.(?=\d)){0,240}?\((?:[^()"$]{0,60} )?(?=")'
)
_DEFINES = re.compile(rf"{_NAME.pattern},? (?:shall |will )?(?:means?|be|is an?|equals?)\b")
_ANOTHER_TIER = re.compile(
    r"(?i)\b(?:otherwise|other (?:case|circumstance)s?|increas\w+|thereafter|or|and)\b[^$]{0,80}$"
)
_REVERSE = re.compile(r"(?i)\b(?:parent|reverse|regulatory|antitrust|buyer|purchaser|acquir[eo]r|financing)\b")
_ON_TERMINATION = re.compile(r"(?i)terminat|break|Company (?:Fee|Payment)")
_LOWER_TIER = re.compile(r"(?i)go-shop|window-shop|no-shop period|excluded part|exempted person")
_EARLIER_DEAL = re.compile(r"(?:Prior|Previous|Former|Terminated) (?:\w+ )?Agreement")
_COSTS = re.compile(r"(?i)expense|reimburs|\bcap\b")
_CAPPED = re.compile(
    r"(?i)(?:exceed|excess of|up to|more than|less than|maximum(?: amount)? of|capped at|value of)[a-z ]{0,25}$"
)
_PAYS = re.compile(
    r"(?:shall|will|must|would|may|agrees? to|agreed to|(?:required|obligated|obliged) to|obligates?|requires?)"
    r"(?:,[^.;$]{0,200}?,| \([^()]{0,150}\))? (?:promptly |concurrently |also |then |have to )?"
    r"(?:pay|cause to be paid)\b"
    r"|\b(?:payable|paid|payment) by (?=(?!wire)(?P<by>.{1,60}))|\bto pay\b|(?P<receives>(?:entitled to )?receive\b)"
)
_AUXILIARIES = re.compile(r"(?: (?:will|may|would|could|shall|be|is|has|was|also|then))* $")
_PERCENT = re.compile(
    r"(?i)(?<![\d.])(\d(?:\.\d+)?) ?(?:%|percent)\)? of (?:the )?(?:\w+ ){0,3}(?:value|consideration|price)"
)
_SMALLEST_FEE = 50_000


def mae(text: Text) -> Iterator[Term]:
    """Never a no: a document that does not mention the clause has not said that there is none."""
    for clause in _MAE_CLAUSES:
        for match in re.finditer(clause, text.words):
            if not re.search(r"(?i)\b(?:could|may|might|risks?) ", text.before(match.end(), 60)):
                yield Term("has_mae", Span(*match.span()), holds=True)
                return


def termination_fee(text: Text, sides: Sides) -> Iterator[Term]:
    """The target's full fee, which is above any go-shop fee. One known to be the target's beats one that may be."""
    sentences = dict.fromkeys(text.sentence(match.end() - 1) for match in _FEE.finditer(text.words))
    fees = [
        (bool(certain) and not _LOWER_TIER.search(text[sentence]), money)
        for sentence in sentences
        if _ON_TERMINATION.search(text[sentence]) and not _EARLIER_DEAL.search(text[sentence])
        for money, name in _fees(text, sentence)
        if (certain := _is_targets(text, money, name, sides)) is not False
    ]
    if fees:
        _, fee = max(fees, key=lambda fee: (fee[0], fee[1].value, -fee[1].span.start))
        yield priced("termination_fee", text.amended(fee))
        return
    for sentence in sentences:
        if share := _PERCENT.search(text.words, *sentence):
            money = Money(Span(*share.span()), float(f"{share[1]}e-2"), None)
            if _is_targets(text, money, _name(text, money, sentence), sides):
                yield priced("termination_fee_share", money)
                return


def _fees(text: Text, sentence: Span) -> Iterator[tuple[Money, str]]:
    """The amounts that a sentence gives as fees, each with the name that it gives that."""
    last: tuple[Money, str] | None = None
    amounts = [m for m in sorted([*text.money(sentence), *text.spelled_money(sentence)]) if m.value >= _SMALLEST_FEE]
    for index, money in enumerate(amounts):
        before, name = text.before(money.span.start, 220), _name(text, money, sentence)
        if _COSTS.search(name) or _CAPPED.search(before):
            continue
        lead = _LEADS_TO.search(before)
        is_led = lead and _FEE.search(before[: lead.start() + 8]) and not _COSTS.search(before[lead.start() - 20 :])
        precedes = re.match(r"(?: [\w-]+){0,2} (?i:termination|break-?up) fee", text.after(money.span.stop, 50))
        if _FEE.search(name) or is_led or precedes:
            # Tiers may all come before their one name.
            last = money, name or (precedes[0] if precedes else before[: lead.start() if lead else 0][-32:])
            yield last
        elif (
            last and last[0] is amounts[index - 1] and _ANOTHER_TIER.search(before) and money.value < 4 * last[0].value
        ):
            yield money, name or last[1]


def _name(text: Text, money: Money, sentence: Span) -> str:
    bracket = _NAMED_AFTER.match(text.words, money.span.stop, sentence.stop)
    if bracket and (name := _NAME.match(text.words, bracket.end())):
        return name[1]
    defined = list(_DEFINES.finditer(text.words, sentence.start, money.span.start))
    return defined[-1][1] if defined else ""


def _is_targets(text: Text, money: Money, name: str, sides: Sides) -> bool | None:
    """By who is said to pay, or else by the fee's name. None if neither tells."""
    if re.search(r"(?i)reverse|regulatory|antitrust", name):
        return False
    before, after = text.before(money.span.start, 450), text.after(money.span.stop, 90)
    if by := re.match(r"[^,;$]{0,50} payable by (.+)", after):
        payer = called(by[1], sides.everyone)
    elif duty := next(reversed(list(_PAYS.finditer(before))), None):
        subject = _AUXILIARIES.sub("", before[: duty.start()])
        payer = called(duty["by"], sides.everyone) if duty["by"] else called_last(subject, sides.everyone)
        if payer and duty["receives"]:
            return payer is not sides.target
    else:
        payer = None
    owner = re.sub(r"(?i) ?(?:termination|break).*", "", name)
    if party := payer or called_last(owner, sides.everyone):
        return party is sides.target
    return False if _REVERSE.search(owner) else None
