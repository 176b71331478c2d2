"""The numbers on a page as a reader takes them, with their signs and scales, and whether one bears out a claim."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from assay.model.errors import AssayError
from assay.model.locator import row_cells
from assay.model.months import MONTH_START

_WORDS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_POWERS = _WORDS | {"k": 3, "m": 6, "mm": 6, "mn": 6, "b": 9, "bn": 9, "t": 12, "tn": 12}
_CURRENCIES = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_CURRENCY = r"US\$|USD|EUR|GBP|JPY|[$€£¥]"
_AMOUNT = re.compile(
    rf"""(?<![\w.,]) (?<![^\W\d][-‑])                          # Not the end of a name, such as COVID-19.
        (?P<lead> (?: (?<![\w)%])[-−–+] | \(\ ? | (?:{_CURRENCY})\ * ){{0,3}} )
        (?P<digits> (?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)? | \.\d+ ) (?![.,]?\d|[⁰¹²³⁴-⁹])
        (?P<closed> \ ?\) )?
        (?: \ ?(?P<unit> % | (?i:percent|per\ cent|{"|".join(_POWERS)})\b ) )?
        (?P<closed_late> \) )?""",
    re.VERBOSE,
)
_RANGE = re.compile(r" ?[-–] ?| to ")
_MONTH = re.compile(rf"\b{MONTH_START}(?:r?uary|ch|il|e|y|ust|t|\w*ber)?\.? +$")
_COUNTED = re.compile(r" ?(?:[mµμn]?g|mcg|m[lL]|IU|units|patients|subjects|participants|employees|shares)\b")

_MAGNITUDE = "|".join(_WORDS)
_HEADER = re.compile(rf"(?i)(?:\bin (?:\S+ )??|\(|[$€£] ?)({_MAGNITUDE})s\b|[($] ?'?000'?s?\b(?![,.]\d)")
_SHARES_IN = re.compile(rf"(?i)(?<!per )\bshares?(?: \w+)? in ({_MAGNITUDE})s")
_EXCEPT_SHARES = re.compile(r"(?i)except.*(?<!per[ -])(?<!per common )\bshares?\b")
# The first that fits a row's label, or a column's heading, says what its numbers are.
_KINDS = {
    "percent": re.compile(r"(?i)%\W*$|^\W*%|\bpercent(?:age)?\b|\brates?\W*$"),
    "shares": re.compile(
        r"(?i)^(?!.*\bprice\b)(?:\W*shares\b|.*(?:average|number of).*\bshares\b|.*shares outstanding)"
    ),
    "each": re.compile(
        r"(?i)\bper[ -](?:\w+ ){0,3}(?:share|ADS|unit)\b|\bEPS\b|\b(?:exercise|share|stock) price|\byears\)"
    ),
}


@dataclass(frozen=True)
class Amount:
    printed: str
    digits: Decimal
    """With its sign, and with as many decimals as were written."""
    scale: int = 0
    """The power of ten that it is multiplied by: -2 for a percentage."""
    scaled_by: str | None = None
    """words (those after it), header or xbrl."""
    currency: str | None = None
    position: int = 0

    @property
    def value(self) -> Decimal:
        return self.digits.scaleb(self.scale)

    @property
    def is_percent(self) -> bool:
        return self.scale == -2


def read_claim(number: float | Decimal | str) -> Amount:
    """A number as Python holds it, or as people write it."""
    text = number.strip() if isinstance(number, str) else f"{Decimal(str(number + 0)).normalize():f}"
    match = _AMOUNT.fullmatch(" ".join(text.split()))
    if not match or isinstance(number, bool) or ("(" in match["lead"]) != bool(match["closed"] or match["closed_late"]):
        raise AssayError(f"{number!r} is not a number. Write it like 1,234.5, $1.2 billion, (0.45) or -12%")
    return _amount(match, match["unit"], "(" in match["lead"])


# "$1 billion" is a rounding of $507 million, but no support for it.
_LOOSEST = Decimal("0.1")
# As JSON and CSV write a whole amount. Its ".0" claims no tenths.
_WHOLE_FLOAT = re.compile(r"-?\d{4,}\.0")


def bears_out(printed: Amount, claim: Amount) -> str | None:
    """How a printed number supports a claim: `exact`, `rounded` or `as printed` (without its table's scale)."""
    if claim.currency and (printed.is_percent or printed.currency not in (None, claim.currency)):
        return None
    if claim.scaled_by and claim.is_percent != printed.is_percent:
        return None
    claimed, shown = _last_place(claim), _last_place(printed)
    if claim.value == printed.value:
        # The zeros of 1,200 million fill places. That of 1.20 billion claims a digit.
        return "exact" if claimed >= min(shown, claim.scale) or _WHOLE_FLOAT.fullmatch(claim.printed) else None
    if not claim.scaled_by:
        if claim.digits == printed.digits and (printed.is_percent or printed.scaled_by != "words"):
            return "as printed"
        if abs(claim.value) >= 10**6:
            # Written out, 2,700,000,000 means 2.7 billion. Two digits count at least, or 1e9 would pass for 1.4e9.
            claimed = min(int(claim.value.normalize().as_tuple().exponent), claim.value.adjusted() - 1)
        elif printed.is_percent and claimed > -2:
            return None
    near = 2 * abs(claim.value - printed.value) <= min(Decimal(10) ** claimed, 2 * _LOOSEST * abs(printed.value))
    return "rounded" if claim.value and claimed > shown and near else None


def rounds_to(value: float, is_fraction: bool, is_money: bool, claim: Amount) -> bool:
    """Whether a claim is a computed value, to the digits that it gives. Words such as "fell" may carry the sign."""
    if claim.is_percent != is_fraction or bool(claim.currency) != is_money or claim.value < 0 < value:
        return False
    exact = abs(Decimal(str(value)))
    step, error = Decimal(10) ** _last_place(claim), abs(abs(claim.value) - exact)
    return 2 * error <= step * Decimal("1.000001") and (step <= 1 or error <= _LOOSEST * exact)


def _last_place(amount: Amount) -> int:
    return int(amount.digits.as_tuple().exponent) + amount.scale


def on_page(text: str, tags: Mapping[int, tuple[int, float]]) -> Iterator[Amount]:
    """Every number but years, days and footnote marks. `tags` has XBRL's scale and value at each position."""
    table, start = _Table(), 0
    for line in text.split("\n"):
        found = list(_on_line(line))
        table.read(line, found)
        for amount in found:
            position = start + amount.position
            if position in tags and not amount.scaled_by:
                amount = replace(amount, scale=tags[position][0], scaled_by="xbrl")
            elif not amount.scaled_by and (scale := table.scale(line, amount)):
                amount = replace(amount, scale=scale, scaled_by="header")
            yield (amount := replace(amount, position=position))
            # "A net loss of $5 million" has its sign in the words, and in the tag.
            if position in tags and tags[position][1] < 0 < amount.digits:
                yield replace(amount, digits=-amount.digits)
        start += len(line) + 1


def in_sentence(text: str) -> Iterator[Amount]:
    """Every number that a sentence claims. Its parentheses are asides, except as in $(25) and (11.9)%."""
    text = re.sub(r"([$€£¥] ?)\(([\d.,]+)\)|\(([\d.,]+)\)(?=%)", r"-\1\2\3", text)
    return _on_line(" ".join(re.sub("[()|]", " ", text).split()), everything=True)


def _on_line(line: str, everything: bool = False) -> Iterator[Amount]:
    matches = list(_AMOUNT.finditer(line))
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        before, digits, unit = line[: match.start()], match["digits"], match["unit"]
        priced = re.search(_CURRENCY, match["lead"])
        if not unit and following and _RANGE.fullmatch(line, match.end(), following.start()):
            # In "$1.2 to $1.5 billion" the unit serves both. In "from 950 to 1.5 million" it does not.
            unit = following["unit"] if _magnitude(match) <= _magnitude(following) < 100 * _magnitude(match) else None
        if unit and len(unit) < 3 and unit not in ("%", "bn") and not priced:
            unit = None  # Metres, millimetres or moles.
        wrapped = "(" in match["lead"] and bool(match["closed"] or match["closed_late"])
        # Outside a column, "(22%)" and "($5 million)" are asides, and "(1)" is a footnote.
        aside = wrapped and not _starts_cell(before) and not (priced and match["lead"][0] != "(")
        if not priced and not unit and not everything:
            is_year = re.fullmatch(r"(?:19|20)\d\d", digits) and not _COUNTED.match(line, match.end())
            if is_year or (digits.isdigit() and len(digits) < 3 and (aside or _MONTH.search(before))):
                continue
        yield _amount(match, unit, wrapped and not (aside and (priced or match["closed_late"])))


def _magnitude(match: re.Match[str]) -> Decimal:
    return Decimal(match["digits"].replace(",", ""))


def _starts_cell(before: str) -> bool:
    """Plain text sets its columns apart with spaces or a row of dots."""
    return before.endswith(("| ", "  ", ".. ", "\t"))


def _amount(match: re.Match[str], unit: str | None, in_parentheses: bool) -> Amount:
    negative = in_parentheses or re.search("[-−–]", match["lead"])
    currency, printed = re.search(_CURRENCY, match["lead"]), match[0]
    return Amount(
        printed=printed if printed.count("(") == printed.count(")") else printed.strip("( )"),
        digits=-_magnitude(match) if negative else _magnitude(match),
        scale=_POWERS.get(unit.lower(), -2) if unit else 0,
        scaled_by="words" if unit else None,
        currency=_CURRENCIES.get(currency[0], currency[0]) if currency else None,
        position=match.start("digits"),
    )


@dataclass
class _Table:
    """What the lines so far say of the numbers below them."""

    money: int = 0
    shares: int = 0
    group: str | None = None
    """The kind of the rows under a label such as "Earnings per share:"."""
    headings: dict[int, str] = field(default_factory=dict)
    """The heading of each column that has a kind or a scale of its own."""
    row: list[Amount] = field(default_factory=list)
    """The figures of the latest row."""

    def read(self, line: str, amounts: list[Amount]) -> None:
        if figures := [amount for amount in amounts if _in_column(line, amount)]:
            self.row = figures
            return
        cells = row_cells(line)
        if self.row and not cells:
            self.headings = {}
            if line.rstrip().endswith((".", ":")) and len(line.split()) > 8:
                # A sentence ends the table, and the next may count something else.
                self.money, self.shares, self.row, self.group = 0, 0, [], None
        label, *headings = cells or [line]
        if len(label) < 100 and label.strip():
            self.group = _kind(label)
        heading = ""
        for column, cell in enumerate(headings, 1):
            # A heading that spans columns is followed by empty cells.
            heading = cell or heading
            if _stated(heading.partition("(")[0]) or (heading.startswith("(") and _stated(heading)):
                label = heading
            elif _kind(heading) or _stated(heading):
                self.headings[column] = heading
        if money := _stated(label):
            own = _SHARES_IN.search(label)
            self.money, self.group = money, None
            self.shares = _WORDS[own[1].lower()] if own else 0 if _EXCEPT_SHARES.search(label) else money

    def scale(self, line: str, amount: Amount) -> int:
        if not _in_column(line, amount):
            return 0
        cells = row_cells(line)
        label = cells[0] if cells else re.split(r"\s\s+[$(\d]|\.\.", line.strip())[0]
        heading = self.headings.get(line.count("|", 0, amount.position) - 1, "")
        money = _stated(heading) or self.money
        kind = (not _stated(heading) and _kind(heading)) or _kind(label) or self.group
        if kind == "percent" and not amount.currency:
            return -2
        if kind == "shares":
            return self.shares
        # Whatever its label, a figure with cents, or with decimals in a row of whole numbers, is a price or a ratio.
        decimals, usual = (-int(each.digits.as_tuple().exponent) for each in (amount, self.row[0]))
        is_ratio = (decimals == 2 and money < _WORDS["billion"]) or (decimals > usual == 0)
        return 0 if kind == "each" or is_ratio else money


def _stated(text: str) -> int:
    """The scale in a header such as "(in millions)", or 0."""
    header = _HEADER.search(text)
    return _WORDS[(header[1] or "thousand").lower()] if header else 0


def _in_column(line: str, amount: Amount) -> bool:
    """Whether a number stands alone in a cell, and not in a row's label or in a sentence."""
    before, after = line[: amount.position].rstrip("$€£¥(-−–+ "), line[amount.position :].lstrip("0123456789,.")
    if row_cells(line):
        return len(before) > 1 and before.endswith("|") and bool(re.match(r"[)% ]*(?:\(\w\)|\*+)? ?\|", after))
    gap = line[len(before) : amount.position]
    return ("  " in gap or before.endswith("..")) and not re.search(r"[^\W\d]", after)


def _kind(label: str) -> str | None:
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(label)), None)
