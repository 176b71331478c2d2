"""Metrics and their figures as a portfolio manager reads them."""

import re

from assay.model.locator import row_cells
from assay.model.numbers import dollars
from assay.store.snapshot import Row

TIERS = ("Peripheral", "Core", "Core+")
_TITLES = {
    "danger_zone": "Danger Zone",
    "cash_runway_years": "runway",
    "burn_to_cap_ratio": "burn / cap",
    "ttm_burn": "four-quarter burn",
    "ttm_runway_years": "four-quarter runway",
    "ttm_operating_cash_flow": "four-quarter operating cash flow",
    "burn_disagrees": "burn rates disagree",
    "burn_disagreement": "disagreement threshold",
    "specialist_count": "specialist holders",
    "core_plus_holders": "holders for Core+",
    "acquisition_probability": "acquisition score",
    "financing_probability": "financing risk",
    "ttm_burn_to_cap_ratio": "four-quarter burn / cap",
    "net_loss_to_cap_ratio": "net loss / cap",
    "runway_years": "runway threshold",
    "burn_to_cap": "burn / cap threshold",
}
_SHARES = ("burn_to_cap", "_ratio", "_probability", "_growth")
_COUNTS = ("specialist_count", "core_plus_holders", "shares_outstanding", "burn_disagreement")


def title(name: str) -> str:
    return _TITLES.get(name) or name.replace("_", " ")


def formula(text: str) -> str:
    return re.sub(r"\w+_\w+", lambda name: title(name[0]), text).replace(" x ", " × ").replace("-o", "−o")


def amount(value: float, unit: str = "USD") -> str:
    if len(unit) == 3 and unit.isupper():
        return dollars(value, unit, cents=abs(value) < 1000 and bool(value % 1))
    return f"{value:,.15g} {unit}"


def written(name: str, value: float, lower_bound: bool | None = False) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if name == "ownership_tier":
        return TIERS[int(value)]
    if name.endswith(_SHARES):
        return f"{value:,.1%}"
    if name in _COUNTS:
        return f"{value:,.15g}"
    return "≥ " * bool(lower_bound) + (f"{value:,.2f} years" if name.endswith("years") else amount(value))


def stated(node: Row) -> str | None:
    """The value of a node of an explanation, or None if it is unknown."""
    if "verdict" in node:
        return str(node["verdict"]).capitalize()
    operands = node.get("operands", [])
    is_runway = node["name"].endswith("_runway_years")
    if node["value"] is None:
        no_burn = any(each["name"].endswith("burn") and each["value"] == 0 for each in operands)
        return "None: it generates cash" if no_burn and is_runway else None
    is_floor = node.get("lower_bound") or (is_runway and operands[0]["lower_bound"])
    return written(node["name"], node["value"], bool(is_floor))


def label(name: str) -> str:
    """A figure's label in words, where it is an XBRL concept or a column's name."""
    if re.fullmatch(r"([\w-]+:)?([A-Z][a-z]+){2,}|[\w-]+:\w+", name):
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition(":")[2]).lower()
    return name[:1].upper() + name[1:].replace("_", " ")


def printed(line: str) -> str:
    return " · ".join(filter(str.strip, row_cells(line))) or line


def described(figure: Row) -> Row:
    """A figure with a `name` and an `amount` to read. Its name is that of its table's row, or else its tag in words."""
    row = next(iter(row_cells(figure["line"])), "")
    name = row if re.search(r"[^\W\d]{3}", row) else figure["label"]
    return figure | {"name": label(name), "amount": in_full(figure["value"], figure["unit"])}


def in_full(value: float, unit: str) -> str:
    """With every digit, since a reader holds it against the print."""
    digits = f"{abs(value):,.6f}".rstrip("0").rstrip(".")
    if unit in ("USD", "USD/shares"):
        return f"{'-' * (value < 0)}${digits}"
    return f"{'-' * (value < 0)}{digits} {unit * (unit not in ('pure', 'ratio'))}".strip()
