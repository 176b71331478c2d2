"""The Items of each form, in the form's order, under the titles that the SEC has given them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

DISCUSSION = "Management's Discussion and Analysis of Financial Condition and Results of Operations"
SELECTED_DATA = "Selected Financial Data"
_MARKET_RISK = "Quantitative and Qualitative Disclosures About Market Risk"
_ACCOUNTANTS = "Changes in and Disagreements with Accountants on Accounting and Financial Disclosure"
_OWNERSHIP = "Security Ownership of Certain Beneficial Owners and Management and Related Stockholder Matters"
_RELATIONSHIPS = "Certain Relationships and Related Transactions, and Director Independence"
_VOTES = "Submission of Matters to a Vote of Security Holders"

# Filers shorten and reword the end of a title far more often than its start.
TELLING_LETTERS = 24
_ALIKE = 78
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())


class Item(NamedTuple):
    number: str
    title: str


@dataclass(frozen=True)
class Form:
    titles: dict[str, list[str]]
    """Each Item's present title, then any that its number has had before."""
    statements: str
    """The Item that the financial statements belong to, wherever they are printed."""

    @cached_property
    def order(self) -> dict[str, int]:
        return {number: place for place, number in enumerate(self.titles)}

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[a-z]+", str(self.titles).lower()))

    def item(self, number: str) -> Item:
        return Item(number, self.titles[number][0])

    def numbered(self, printed: str) -> list[str]:
        """The Items that print this number. A 10-Q has one in each Part."""
        return [number for number in (printed, f"I.{printed}", f"II.{printed}") if number in self.titles]

    def titled(self, number: str, printed: str) -> Item | None:
        """The Item under that of its titles which the words resemble, if any."""
        found = letters(printed[:90])
        likeness = {t: fuzz.partial_ratio(letters(t)[:TELLING_LETTERS], found) for t in self.titles[number]}
        best = max(likeness, key=likeness.__getitem__)
        return Item(number, best) if len(found) >= 6 and likeness[best] >= _ALIKE else None


def letters(text: str) -> str:
    """Without spaces, a word that the layout has split is whole again."""
    return text.lower().encode("ascii", "ignore").translate(None, _NOT_LETTERS).decode()


ANNUAL = Form(
    {
        "1": ["Business"],
        "1A": ["Risk Factors"],
        "1B": ["Unresolved Staff Comments"],
        "1C": ["Cybersecurity"],
        "2": ["Properties"],
        "3": ["Legal Proceedings"],
        "4": ["Mine Safety Disclosures", _VOTES, "Reserved"],
        "4A": ["Executive Officers of the Registrant"],
        "5": ["Market for Registrant's Common Equity, Related Stockholder Matters and Issuer Purchases"],
        "6": ["Reserved", SELECTED_DATA],
        "7": [DISCUSSION],
        "7A": [_MARKET_RISK],
        "8": ["Financial Statements and Supplementary Data"],
        "9": [_ACCOUNTANTS],
        "9A": ["Controls and Procedures"],
        "9B": ["Other Information"],
        "9C": ["Disclosure Regarding Foreign Jurisdictions that Prevent Inspections"],
        "10": ["Directors, Executive Officers and Corporate Governance"],
        "11": ["Executive Compensation"],
        "12": [_OWNERSHIP],
        "13": [_RELATIONSHIPS],
        "14": [
            "Principal Accountant Fees and Services",
            "Controls and Procedures",
            "Exhibits, Financial Statement Schedules and Reports on Form 8-K",
        ],
        "15": ["Exhibits and Financial Statement Schedules", "Principal Accountant Fees and Services"],
        "16": ["Form 10-K Summary", "Exhibits and Financial Statement Schedules"],
    },
    statements="8",
)

SMALL_BUSINESS = Form(
    {
        "1": ["Description of Business"],
        "1A": ["Risk Factors"],
        "2": ["Description of Property"],
        "3": ["Legal Proceedings"],
        "4": [_VOTES],
        "5": ["Market for Common Equity and Related Stockholder Matters"],
        "6": ["Management's Discussion and Analysis or Plan of Operation"],
        "7": ["Financial Statements"],
        "8": [_ACCOUNTANTS],
        "8A": ["Controls and Procedures"],
        "8B": ["Other Information"],
        "9": ["Directors, Executive Officers, Promoters and Control Persons"],
        "10": ["Executive Compensation"],
        "11": [_OWNERSHIP],
        "12": [_RELATIONSHIPS],
        "13": ["Exhibits"],
        "14": ["Principal Accountant Fees and Services", "Controls and Procedures"],
    },
    statements="7",
)

QUARTERLY = Form(
    {
        "I.1": ["Financial Statements"],
        "I.2": [DISCUSSION],
        "I.3": [_MARKET_RISK, "Controls and Procedures"],
        "I.4": ["Controls and Procedures"],
        "II.1": ["Legal Proceedings"],
        "II.1A": ["Risk Factors"],
        "II.2": ["Unregistered Sales of Equity Securities and Use of Proceeds", "Changes in Securities"],
        "II.3": ["Defaults Upon Senior Securities"],
        "II.4": ["Mine Safety Disclosures", _VOTES, "Reserved"],
        "II.5": ["Other Information"],
        "II.6": ["Exhibits"],
    },
    statements="I.1",
)

FOREIGN = Form(
    {
        "1": ["Identity of Directors, Senior Management and Advisers"],
        "2": ["Offer Statistics and Expected Timetable"],
        "3": ["Key Information"],
        "4": ["Information on the Company"],
        "4A": ["Unresolved Staff Comments"],
        "5": ["Operating and Financial Review and Prospects"],
        "6": ["Directors, Senior Management and Employees"],
        "7": ["Major Shareholders and Related Party Transactions"],
        "8": ["Financial Information"],
        "9": ["The Offer and Listing"],
        "10": ["Additional Information"],
        "11": [_MARKET_RISK],
        "12": ["Description of Securities Other than Equity Securities"],
        "13": ["Defaults, Dividend Arrearages and Delinquencies"],
        "14": ["Material Modifications to the Rights of Security Holders and Use of Proceeds"],
        "15": ["Controls and Procedures"],
        "16": ["Reserved"],
        "16A": ["Audit Committee Financial Expert"],
        "16B": ["Code of Ethics"],
        "16C": ["Principal Accountant Fees and Services"],
        "16D": ["Exemptions from the Listing Standards for Audit Committees"],
        "16E": ["Purchases of Equity Securities by the Issuer and Affiliated Purchasers"],
        "16F": ["Change in Registrant's Certifying Accountant"],
        "16G": ["Corporate Governance"],
        "16H": ["Mine Safety Disclosure"],
        "16I": ["Disclosure Regarding Foreign Jurisdictions that Prevent Inspections"],
        "16J": ["Insider Trading Policies"],
        "16K": ["Cybersecurity"],
        "17": ["Financial Statements"],
        "18": ["Financial Statements"],
        "19": ["Exhibits"],
    },
    statements="18",
)

# By how a form's name starts, which covers 10-K405, 10-KT, 10-QSB and amendments. An EX-13 is the annual report to
# shareholders, from which a 10-K incorporates Items.
_FORMS = {"10KSB": SMALL_BUSINESS, "10K": ANNUAL, "10Q": QUARTERLY, "20F": FOREIGN, "EX13": ANNUAL}


def form_named(name: str) -> Form | None:
    squeezed = re.sub(r"\W", "", name.upper())
    return next((form for start, form in _FORMS.items() if squeezed.startswith(start)), None)
