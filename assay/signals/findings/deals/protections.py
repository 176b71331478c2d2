"""What lets the buyer walk away, and what the target pays if it does so itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.signals.findings.deals.names import called, called_last
from assay.signals.findings.deals.parties import Sides
from assay.signals.findings.deals.text import REVISED, SUPERSEDED, Money, Span, Term, Text, priced

_MAE = r"Material Adverse (?:Effect|Change)"
# The target's own definition, a mention of the defined term, or a closing condition in plain words.
_MAE_CLAUSES = (
    rf'" ?(?:Company |Target )?(?i:{_MAE}) ?"[^."]{{0,80}} (?:means?|shall)\b',
    rf"(?<!Parent ){_MAE}",
    rf"(?i)\b(?:absence of|no|not (?:have |having )?(?:occurred|been|had|suffered|experienced))\b[^.;]{{0,120}}{_MAE}",
)
# A risk, or a statement that there is no such condition.
_NO_MAE = re.compile(
    r"(?i)\b(?:could|may|might|risks?) .{0,55}$"
    r"|\b(?:not|nor|neither\b.{0,60}) (?:be )?(?:subject to|condition\w+ (?:up)?on|contain|include|provide for)\b"
    r"(?:(?!\b(?:but|other than|except|is|are)\b)[^;]){0,120}$"
)
_NO_CLAUSE = re.compile(rf'(?i)\b(?:no|without an?y?) (?:[\w-]+ ){{0,3}}"?{_MAE}"? (?:condition|clause|provision|out)')

_FEE = re.compile(
    r"(?:[Tt]erminat\w+|[Bb]reak[- ]?[Uu]p|[Bb]reak) (?:[Ff]ees?|[Pp]ayment|Amount|[Cc]ompensation)\b"
    r"|Company (?:Fee|Payment)\b"
    r"|\b(?:pay|paid|owes?)\b(?:(?!advis|bank|broker|[Ee]xpense)[^.;$]){0,120}? (?:a (?:[\w-]+ )?fee|the sum)\b"
)
_NAME = re.compile(r'" ?((?:[A-Z][\w-]* ){0,5}(?:Fee|Payment|Amount|Compensation|Reimbursement|Expenses|Cap))[,.]? ?"')
_LINK = (
    r"(?:[ ,]+(?:of|in|an?|the|amount|sum|equal|equals|to|cash|aggregate|is|be|shall|will|would|total|fee"
    r"|approximately|payable|from|by wire transfer|immediately available funds))*"
)
_LEADS_TO = re.compile(
    rf'(?i)(?:fees?|payment|amount|sum)"?(?: \([^()]*\))?(?: payable (?:by|to) [\w ]{{1,50}}?)?'
    rf"{_LINK}[ ,]+(?:[a-z, -]{{0,90}}dollars[\w /]{{0,20}} \()?$"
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
_COSTS = re.compile(r"(?i)expense|reimburs|\bcap\b")
_CAPPED = re.compile(
    r"(?i)(?:exceed|excess of|up to|more than|less than|maximum(?: amount)? of|capped at|value of)[a-z ]{0,25}$"
)
# Who pays or is paid: named after the amount or before it, or as the subject of a verb.
_PASSIVE = r"\b(?:payable|paid|payment|owed|due)(?: in cash)? (?P<way>by|to|from) (?!wire)"
_PARTY_AFTER = re.compile(rf"(?:(?! (?:and|or|if|less|minus|net|after) )[^,;$]){{0,50}}?,? {_PASSIVE}")
_PARTY_BEFORE = re.compile(
    rf"{_PASSIVE}"
    r"|\b(?P<gets>(?:(?:entitled )?to )?(?:receives?|collect)|entitled to|be (?:paid|owed)(?= an? | the ))\b"
    r"(?=[^,]{0,80}(?:[Ff]ee|\$|$))"
    r"|\b(?:to )?(?:pays?|owes?|remit|(?:liable|responsible) for|cause to be paid|(?<!be )paid(?= [A-Z]| the ))\b"
)
_AUXILIARIES = re.compile(
    r"(?: (?:will|may|would|could|shall|must|be|is|has|have|was|also|then|promptly|concurrently|agree[sd]?|required"
    r"|obligated|obliged|become)(?:,[^.;$]{0,200}?,| \([^()]{0,150}\))?)* ?$"
)
_PERCENT = re.compile(
    r"(?i)(?<![\d.])(\d(?:\.\d+)?) ?(?:%|percent)\)? of (?:the )?(?:\w+ ){0,3}(?:value|consideration|price)"
)
_SMALLEST_FEE = 50_000


def mae(text: Text) -> Iterator[Term]:
    """Never a no: a document that does not mention the clause has not said that there is none."""
    for clause in _MAE_CLAUSES:
        for match in re.finditer(clause, text.words):
            lead = text.before(match.end(), 200)
            if not _NO_MAE.search(lead) and not _NO_CLAUSE.search(lead + text.after(match.end(), 15)):
                yield Term("has_mae", Span(*match.span()), holds=True)
                return


class _Fee(NamedTuple):
    money: Money
    name: str
    is_targets: bool | None


def termination_fee(text: Text, sides: Sides) -> Iterator[Term]:
    """The target's fee as an amount, or failing any amount, as a percentage."""
    mentions = dict.fromkeys(text.sentence(match.end() - 1) for match in _FEE.finditer(text.words))
    sentences = [sentence for sentence in mentions if _ON_TERMINATION.search(text[sentence])]
    fees = [
        _Fee(text.amended(money), name, _is_targets(text, money, name, sides))
        for sentence in sentences
        for money, name in _fees(text, sentence)
        if not SUPERSEDED.search(text.before(money.span.start, 250))
    ]
    if fee := _full_fee(text, fees):
        yield priced("termination_fee", fee)
        return
    for sentence in sentences:
        if share := _PERCENT.search(text.words, *sentence):
            money = Money(Span(*share.span()), float(f"{share[1]}e-2"), None)
            if _is_targets(text, money, _name(text, money, sentence), sides):
                yield priced("termination_fee_share", money)
                return


def _full_fee(text: Text, fees: list[_Fee]) -> Money | None:
    """The largest that the target is known to pay, which is above any go-shop fee, or the only one that it may."""
    reverse = {fee.money.value for fee in fees if fee.is_targets is False}
    fees = [fee for fee in fees if fee.is_targets or fee.money.value not in reverse]
    fees = [fee for fee in fees if REVISED.search(text.before(fee.money.span.start, 400))] or fees
    known = [f for f in fees if f.is_targets and not _LOWER_TIER.search(text[text.sentence(f.money.span.start)])]
    unknown = [fee for fee in fees if not fee.is_targets]
    # Amounts that share a defined name are tiers of one fee.
    names = {fee.name if _is_defined(fee.name) else fee.money for fee in unknown}
    if not known and len(names) > 1 and len({fee.money.value for fee in unknown}) > 1:
        return None
    return max((fee.money for fee in known or fees), key=lambda money: money.value, default=None)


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


def _is_defined(name: str) -> bool:
    return bool(_NAME.fullmatch(f'"{name}"'))


def _is_targets(text: Text, money: Money, name: str, sides: Sides) -> bool | None:
    """By who pays or is paid, or else by the fee's name, or by who pays a fee of that name. None if nothing tells."""
    if re.search(r"(?i)reverse|regulatory|antitrust", name):
        return False
    if (told := _target_pays(text, money.span, sides)) is not None:
        return told
    owner = re.sub(r"(?i) ?(?:termination|break).*", "", name)
    if party := called_last(owner, sides.everyone):
        return party is sides.target
    if _REVERSE.search(owner):
        return False
    uses = re.finditer(f"(?<=the ){re.escape(name)}", text.words) if _is_defined(name) else ()
    payers = {_target_pays(text, Span(*use.span()), sides) for use in uses} - {None}
    return any(payers) if payers else None


def _target_pays(text: Text, fee: Span, sides: Sides) -> bool | None:
    """Whether it is the target that pays and the buyer that is paid, as far as either is named."""
    before, after = text.before(fee.start, 450), text.after(fee.stop, 250)
    match = _PARTY_AFTER.match(after) or next(reversed(list(_PARTY_BEFORE.finditer(before))), None)
    # "$1 and $2, payable by A and B, respectively" does not put an amount beside its payer.
    if not match or "respectively" in after:
        return None
    named = called(match.string[match.end() :].strip().removeprefix("to "), sides.everyone)
    if match["way"]:
        payer, payee = (None, named) if match["way"] == "to" else (named, None)
    else:
        subject = called_last(_AUXILIARIES.sub("", before[: match.start()], count=1), sides.everyone)
        payer, payee = (None, subject) if match["gets"] else (subject, named)
    # A fee that has been paid, and not to the buyer, ended some other deal.
    if (payer and payer is not sides.target) or (match[0] == "paid" and not payee):
        return False
    if payee:
        is_buyers = payee.is_shell or payee.owner or {"Parent", "Buyer", "Purchaser"} & {*payee.labels}
        return payee is not sides.target and (payee is sides.acquirer or bool(is_buyers))
    return True if payer else None
