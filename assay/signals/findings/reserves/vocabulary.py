"""What filers call the deductions from gross sales, and the movements of a reserve."""

import re

from assay.model.reserves import Component, Nature

_RESERVE = r"(?:allowance|reserve|accrual|provision|deduction|adjustment)s?"
_DEDUCTION = re.compile(
    rf"""rebate | charge[- ]?backs? | gross[- ]to[- ]net | \bGTN\b | variable\ consideration | prompt[- ]pay
    | co-?pay(?:ment)?\ (?:assist|program|card|mitig) | coverage\ gap | government\ pricing | medicaid\ (?:and|accrual)
    | \b(?:sales?|revenues?)(?:[- ]related)?\ (?:{_RESERVE}|discounts?|returns?|incentives?)\b
    | \b(?:product|customer|accrued|estimated)\ returns?\b | \breturns?\ (?:{_RESERVE}|liabilit)
    | \b{_RESERVE}\ (?:for|related\ to|on|from|against)\ (?:estimated\ )?(?:returns|discounts|(?:product|gross)\ sales)
    | \b(?:cash|trade|customer|government|contractual)\ discounts? | \btrade\ allowances
    | \b(?:discounts|returns),?\ (?:and\ |&\ )?(?:other\ )?(?:allowances|discounts|returns|fees)
    | accrued\ (?:managed\ care|medicaid|discounts) | (?:distribution|distributor|wholesaler)\ (?:service\ )?fees""",
    re.IGNORECASE | re.VERBOSE,
)
# These borrow the words. A rebate from a supplier or the state is income.
_FOREIGN = re.compile(
    r"""doubtful | credit\ loss | bad\ debt | uncollect | \btax(?:es)?\b | valuation\ allowance | \bdebt\b | unamortized
    | derivative | plan\ assets | discount\ rate | warrant | restructuring | severance | obsole | \binventor(?:y|ies)\b
    | (?:vendor|supplier|manufacturer|purchase|research|R&D)s?\ (?:\w+\ )?rebate | rebates?\ receivable | prepaid
    | disposal\ group | discontinued | held\ for\ sale | contingent\ consideration | \bloans?\b | royalt | milestone
    | percent | % | underwrit | investment | \breturns?\ (?:on\ (?!product|sales)|of\ capital)""",
    re.IGNORECASE | re.VERBOSE,
)
# Names that mean a deduction only in a table of deductions.
_LESSER = re.compile(r"(?i)return|discount|promotion|\bfees|incentive|coupon|assistance|medica|contractual|^other")
_COMPONENTS: dict[Component, str] = {
    "rebates": r"rebate|medicaid|medicare|managed care|coverage gap",
    "returns": r"return",
    "chargebacks": r"charge[- ]?back",
    "discounts": r"discount|prompt[- ]pay",
}
_OTHER = re.compile(r"(?i)promotion|\bfees|incentive|coupon|assistance|co-?pay|^other(?! (?:\w+ )?(?:rebate|discount))")

EARLIER = r"(?:prior|previous|preceding|earlier)[- ](?:fiscal )?(?:year|period|quarter)"
# The first that fits. "Payments for prior-year sales" are payments.
_MOVEMENTS: dict[Nature, str] = {
    "payment": r"payment|\bpaid\b|\bcredits\b|^credit\b|deductions? from|^deductions|settle|utili[sz]|\bused\b"
    r"|write.?off|processed|\bactual|claims|\bissued",
    "release": rf"^(?!.*current).*(?:{EARLIER}|changes? in estimate)|^(?:unused|revers|releas|true.?up)",
    "other": r"currency|exchange|translation|acqui|divest|reclass|transfer|other accounts",
    "provision": r"provision|accru|allowance|addition|charge[ds]|reduction of|current|expense|reserve|increase",
}

TOTAL = re.compile(r"(?i)^(?:sub-?)?totals?\b")
GROSS_SALES = re.compile(
    r"(?i)^(?:total )?(?:gross (?:\w+ ){0,2}(?:sales|revenues?)|[\w ]*(?:sales|revenues?),? gross)$"
)
NET_SALES = re.compile(r"(?i)^(?:total )?(?:net (?:\w+ ){0,2}|(?:\w+ )?product |)(?:sales|revenues?)(?:,? net)?$")


def is_foreign(text: str) -> bool:
    return bool(_FOREIGN.search(text))


def mentions_deduction(text: str) -> bool:
    return bool(_DEDUCTION.search(text))


def is_deduction(label: str) -> bool:
    return mentions_deduction(label) and not is_foreign(label)


def may_be_deduction(label: str) -> bool:
    return bool(_LESSER.search(label) or mentions_deduction(label)) and not is_foreign(label)


def component_of(account: str) -> Component:
    if TOTAL.match(account):
        return "total"
    named: list[Component] = [*_components(account), "other"] if _OTHER.search(account) else _components(account)
    return named[0] if len(named) == 1 and "and allowances" not in account.lower() else "mixed"


def _components(text: str) -> list[Component]:
    return [component for component, words in _COMPONENTS.items() if re.search(words, text, re.IGNORECASE)]


def movement_of(label: str) -> Nature | None:
    return next((nature for nature, words in _MOVEMENTS.items() if re.search(words, label, re.IGNORECASE)), None)


def name_in(text: str) -> str:
    """What a caption or a sentence calls the reserve."""
    if len(parts := _components(text)) > 1:
        return f"{', '.join(parts[:-1])} and {parts[-1]}".capitalize()
    named = re.search(rf"(?:{_DEDUCTION.pattern})\w*(?:\ {_RESERVE})?", text, _DEDUCTION.flags)
    return named[0][0].upper() + named[0][1:] if named else "Sales deductions"


def words_of(name: str) -> str:
    """An XBRL concept or member, such as `acme:AccruedRebatesCurrent`, in words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition(":")[2].removesuffix("Member")).capitalize()
