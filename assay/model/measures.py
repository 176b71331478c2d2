"""Which XBRL concepts, balance-sheet labels and table names stand for which line item."""

import re
import zlib

# The rank of a near quantity (cash with restricted cash), which is used only when no report has the real one.
STAND_IN = 100

_SECURITIES = [
    "MarketableSecurities{}",
    "AvailableForSaleSecuritiesDebtSecurities{}",
    "DebtSecuritiesAvailableForSaleExcludingAccruedInterest{}",
    "AvailableForSaleSecurities{}",
    "HeldToMaturitySecurities{}",
    "DebtSecuritiesHeldToMaturityAmortizedCostAfterAllowanceForCreditLoss{}",
    "DebtSecuritiesHeldToMaturityExcludingAccruedInterestAfterAllowanceForCreditLoss{}",
    "DebtSecurities{}",
]

# Alternatives, best first. They are never added together.
_CONCEPTS = {
    "cash": ["CashAndCashEquivalentsAtCarryingValue", "CashAndCashEquivalents", "Cash"],
    "cash_and_securities": ["CashCashEquivalentsAndShortTermInvestments"],
    "current_securities": [
        "ShortTermInvestments",
        *(name.format("Current") for name in _SECURITIES),
        "OtherShortTermInvestments",
        "CurrentInvestments",
    ],
    "noncurrent_securities": [*(name.format("Noncurrent") for name in _SECURITIES), "LongTermInvestments"],
    "all_securities": ["MarketableSecurities"],
    # Totals from the notes, which may count cash equivalents again. They only show that securities exist.
    "noted_securities": [name.format("") for name in _SECURITIES[1:]],
    "total_assets": ["Assets"],
    "operating_cash_flow": [
        "NetCashProvidedByUsedInOperatingActivities",
        "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
        "CashFlowsFromUsedInOperatingActivities",
    ],
    "revenue": [
        "Revenues",
        "Revenue",
        "RevenueFromContractWithCustomerExcludingAssessedTax",
        "RevenueFromContractWithCustomerIncludingAssessedTax",
        "RevenueFromContractsWithCustomers",
        "SalesRevenueNet",
        "SalesRevenueGoodsNet",
        "RevenueFromCollaborativeArrangementExcludingRevenueFromContractWithCustomer",
    ],
    "net_income": ["NetIncomeLoss", "ProfitLossAttributableToOwnersOfParent"],
    "research_and_development": [
        "ResearchAndDevelopmentExpenseExcludingAcquiredInProcessCost",
        "ResearchAndDevelopmentExpense",
    ],
    "inventory": ["InventoryNet", "Inventories"],
    "noncurrent_inventory": ["InventoryNoncurrent"],
    "receivables": ["AccountsReceivableNetCurrent", "ReceivablesNetCurrent", "CurrentTradeReceivables"],
    "shares_outstanding": ["EntityCommonStockSharesOutstanding"],
}
_STAND_INS = {
    "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents": "cash",
    "ProfitLoss": "net_income",
    "CommonStockSharesOutstanding": "shares_outstanding",
}
_ITEMS = {name: (item, rank) for item, names in _CONCEPTS.items() for rank, name in enumerate(names)} | {
    name: (item, STAND_IN) for name, item in _STAND_INS.items()
}

FLOWS = frozenset({"operating_cash_flow", "revenue", "net_income", "research_and_development"})

# The names that a user's facts table may give to an item, beside the item's own and the concepts'.
_TABLE_NAMES = {
    "cash": ["cash and equivalents", "cash and cash equivalents"],
    "cash_and_securities": ["liquidity"],
    "current_securities": ["short term investments"],
    "noncurrent_securities": ["long term investments"],
    "all_securities": ["securities"],
    "operating_cash_flow": ["ocf", "cash from operations"],
    "revenue": ["sales"],
    "receivables": ["accounts receivable"],
}

# On the face of a balance sheet the label says what a row is, whichever concept or extension tags it.
_FACE_LABELS = {
    "cash_and_securities": r"^cash\b.*\b(?:investments|securities)",
    "cash": r"^cash(?: (?:and|&) (?:cash )?equivalents)?$",
    "listed_securities": r"marketable|(?:short|long).term (?:investments?|deposits)|available.for.sale|held.to.maturity"
    r"|^(?:(?:non.?)?current )?investments?(?: securities|$|,| ?[-–—])|treasur|certificates? of deposit"
    r"|commercial paper|(?:time|term|bank) deposits|trading assets"
    r"|(?:debt|government|agency|fixed.income|trading) (?:securities|bonds)",
    "inventory": r"^inventor(?:y|ies)(?:, net)?$",
    "receivables": r"^(?:(?:trade )?accounts receivable|trade receivables)(?: trade)?(?:,? (?:net|less).*)?$",
}
_NOT_LIQUID = re.compile(
    r"\brestricted|equity.method|affiliate|associates|joint venture|unconsolidated|strategic|receivable|non.?marketable"
    r"|^(?:total|accrued|interest|prepaid)|security deposit"
)
_NOT_LIQUID_CONCEPT = re.compile(r":(?:EquityMethod|Restricted|EquitySecuritiesWithoutReadily)")
# A row that may be liquid, and that nothing above decides.
_DOUBTFUL = re.compile(r"securities|investments|^deposits$|financial (?:assets|instruments)|bonds|funds")

# Changes with the tables above, so that editing one makes every file that they classified be read again.
_RULES = _ITEMS, _TABLE_NAMES, _FACE_LABELS, [rule.pattern for rule in (_NOT_LIQUID, _NOT_LIQUID_CONCEPT, _DOUBTFUL)]
VERSION = f"{zlib.crc32(repr(_RULES).encode()):08x}"


def item_of_concept(concept: str) -> tuple[str | None, int]:
    """The item for which a standard concept stands, and its rank among that item's concepts."""
    taxonomy, _, name = concept.partition(":")
    return _ITEMS.get(name, (None, 0)) if taxonomy in ("us-gaap", "ifrs-full", "dei") else (None, 0)


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.rpartition(":")[2].casefold())


_BY_TABLE_NAME = {_squeezed(name): found for name, found in _ITEMS.items()} | {
    _squeezed(name): (item, 0) for item in _CONCEPTS for name in [item, *_TABLE_NAMES.get(item, [])]
}


def item_of_table_name(name: str) -> tuple[str | None, int]:
    return _BY_TABLE_NAME.get(_squeezed(name), (None, 0))


def item_of_asset_row(label: str, concept: str = "") -> str | None:
    """The item for an asset row of a balance sheet, by its label and the concept that tags it."""
    label = re.sub(r"\s*\(.*", "", label.casefold()).strip(" :")
    labelled = next((item for item, pattern in _FACE_LABELS.items() if re.search(pattern, label)), None)
    item = labelled if labelled == "cash_and_securities" else item_of_concept(concept)[0] or labelled
    if item and (item == "cash_and_securities" or not item.endswith("securities")):
        return item
    if _NOT_LIQUID.search(label) or _NOT_LIQUID_CONCEPT.search(concept):
        return None
    # Rows of one balance sheet never overlap, so all of the listed ones are added up.
    return "listed_securities" if item else "doubtful_securities" if _DOUBTFUL.search(label) else None
