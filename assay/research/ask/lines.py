"""What analysts call the lines of a financial statement, and the ratios of them that have names."""

from typing import NamedTuple


class Line(NamedTuple):
    name: str
    pattern: str
    """What it is called."""
    measure: str | None = None
    """Its name in `gold.facts`."""
    concepts: str = ""
    """Or the XBRL concepts that tag it, best first."""
    negative: str | None = None
    """Its name when it is below zero."""
    printed: str = ""
    """Its usual label, for a filer that tags it with another concept."""


class Formula(NamedTuple):
    name: str
    pattern: str
    formula: str
    operands: dict[str, Line]
    unit: str | None = None
    """By default that of its operands."""


_COSTS = r"(?: (?:expenses?|spend(?:ing)?|costs?|expenditures?|investment))?"
_FLOW = r"(?:net )?cash(?: (?:in|out)?flows?)? (?:(?:provided|generated|used|from|by|in|for|or|/) ?)+"
_CASH = r"cash(?:,? (?:and |& )?(?:cash )?equivalents)?"

REVENUE = Line(
    "revenue",
    r"(?:(?:total|net|consolidated|overall) )*(?:revenues?|(?<!of )sales(?: to customers)?|turnover)"
    r"|top[ -]?line|of sales",
    "revenue",
)
LIQUIDITY = Line(
    "liquidity (cash and marketable securities, short- and long-term)",
    rf"liquidity|war chest|{_CASH},? (?:and|&|plus) (?:marketable |investment )?(?:securities|investments)",
    "liquidity",
)
CASH = Line("cash and cash equivalents", rf"{_CASH}(?: (?:balance|position|pile|on hand))?", "cash")
_OPERATING_FLOW = Line(
    "operating cash flow",
    rf"operating cash ?(?:in|out)?flows?|ocf|{_FLOW}operat(?:ions|ing activities)"
    r"|operations (?:consume|use|generate|provide)d?"
    rf"|(?:used?|generated?) (?:in|from) (?:its )?operat(?:ions|ing activities)"
    r"|(?:operating )?(?:cash )?burn(?:ed|t)?(?: through)?(?: (?:from|in|on) (?:its )?operations)?",
    "operating_cash_flow",
    negative="cash used in operations",
)
NET_INCOME = Line(
    "net income",
    r"net (?:income|earnings|profit|loss(?:es)?)(?: ?(?:\(loss\)|or loss))?"
    r"|bottom[ -]line|profit(?:able|s)?|earnings|loss(?:es)?|(?:money )?los[et]|(?:deep )?in the (?:red|black)",
    "net_income",
    negative="net loss",
)
_COST_OF_SALES = Line(
    "cost of sales",
    r"costs? of (?:sales|revenues?|(?:goods|products)(?: sold)?)|cogs",
    concepts="CostOfGoodsAndServicesSold CostOfRevenue CostOfGoodsSold "
    "CostOfGoodsAndServiceExcludingDepreciationDepletionAndAmortization",
)
_OPERATING_INCOME = Line(
    "operating income",
    r"operating (?:income|profit|loss)|(?:income|loss) from operations",
    concepts="OperatingIncomeLoss",
    negative="operating loss",
)
_CAPEX = Line(
    "capital expenditure",
    r"capex|capital (?:expenditures?|spending)",
    concepts="PaymentsToAcquirePropertyPlantAndEquipment PaymentsToAcquireProductiveAssets",
)
_CURRENT_ASSETS = Line("current assets", r"current assets", concepts="AssetsCurrent")
_CURRENT_LIABILITIES = Line("current liabilities", r"current liabilities", concepts="LiabilitiesCurrent")
_CURRENT = {"assets": _CURRENT_ASSETS, "liabilities": _CURRENT_LIABILITIES}
_PER_SHARE = r"(?:eps|(?:net )?(?:earn(?:ings)?|income|los[se]) per (?:(?:basic|diluted|common) )*share)"

# The first to match takes the words, so a longer name comes before any that is part of it.
LINES: tuple[Line | Formula, ...] = (
    Formula(
        "gross margin",
        "gross (?:profit )?margin",
        "(sales - cost) / sales",
        {"sales": REVENUE, "cost": _COST_OF_SALES},
        "%",
    ),
    Formula(
        "operating margin", "operating margin", "income / sales", {"income": _OPERATING_INCOME, "sales": REVENUE}, "%"
    ),
    Formula(
        "net margin",
        "(?:net profit|net|profit) margin",
        "income / sales",
        {"income": NET_INCOME, "sales": REVENUE},
        "%",
    ),
    Formula("gross profit", "gross profit", "sales - cost", {"sales": REVENUE, "cost": _COST_OF_SALES}),
    Formula("free cash flow", "free cash ?flow|fcf", "flow - capex", {"flow": _OPERATING_FLOW, "capex": _CAPEX}),
    Formula("current ratio", "current ratio", "assets / liabilities", _CURRENT, ""),
    Formula("working capital", "working capital", "assets - liabilities", _CURRENT),
    Line(
        "basic EPS", rf"basic (?:gaap )?{_PER_SHARE}", concepts="EarningsPerShareBasic EarningsPerShareBasicAndDiluted"
    ),
    Line(
        "diluted EPS",
        rf"(?:diluted )?(?:(?<!non-)gaap )?{_PER_SHARE}",
        concepts="EarningsPerShareDiluted EarningsPerShareBasicAndDiluted",
    ),
    Line(
        "dividend per share",
        r"(?:cash )?dividends?(?: declared| paid)? per (?:common )?share",
        concepts="CommonStockDividendsPerShareDeclared CommonStockDividendsPerShareCashPaid",
    ),
    Line(
        "payment of dividends",
        r"(?:cash )?dividends",
        concepts="PaymentsOfDividendsCommonStock PaymentsOfOrdinaryDividends PaymentsOfDividends",
    ),
    Line(
        "spending on share repurchases",
        r"(?:(?:share|stock) )?(?:buybacks?|repurchases)"
        r"|(?:repurchasing|buying back) (?:its )?(?:own )?(?:shares|stock)"
        r"|(?<=much )stock(?=.*(?:buy back|repurchase))|buy back|repurchase",
        concepts="PaymentsForRepurchaseOfCommonStock",
    ),
    Line(
        "R&D expense",
        rf"(?:r ?& ?d|research (?:and|&) development|(?<=on )research|research(?= (?:spend|expens|cost))){_COSTS}",
        "research_and_development",
    ),
    Line(
        "SG&A expense",
        rf"(?:sg ?& ?a|sga|selling,? (?:(?:general|marketing),? )?(?:and|&) admin(?:istrative)?){_COSTS}",
        concepts="SellingGeneralAndAdministrativeExpense",
        printed="selling, general and administrative expenses",
    ),
    Line(
        "G&A expense", rf"(?:g&a|general (?:and|&) administrative){_COSTS}", concepts="GeneralAndAdministrativeExpense"
    ),
    Line(
        "stock-based compensation",
        rf"(?:stock|share|equity)(?:[ -]based)? comp(?:ensation)?{_COSTS}|sbc",
        concepts="ShareBasedCompensation AllocatedShareBasedCompensationExpense",
    ),
    Line(
        "total operating expenses", r"operating (?:expenses|costs)|opex", concepts="OperatingExpenses CostsAndExpenses"
    ),
    Line(
        "income before tax",
        r"pre-?tax (?:income|earnings|profit|loss)|(?:income|earnings|profit|loss) before (?:income )?tax(?:es)?",
        concepts="IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest",
        negative="loss before tax",
    ),
    Line(
        "effective tax rate",
        r"(?:effective )?(?:income )?tax rate",
        concepts="EffectiveIncomeTaxRateContinuingOperations",
    ),
    Line(
        "income tax expense",
        r"(?:income )?tax (?:expense|provision)|provision for (?:income )?taxes",
        concepts="IncomeTaxExpenseBenefit",
        negative="income tax benefit",
    ),
    Line("interest expense", "interest expense", concepts="InterestExpense InterestExpenseNonoperating"),
    Line("interest income", "interest income", concepts="InvestmentIncomeInterest"),
    Line(
        "investing cash flow",
        rf"investing cash ?flows?|{_FLOW}investing(?: activities)?",
        concepts="NetCashProvidedByUsedInInvestingActivities",
        negative="cash used in investing",
    ),
    Line(
        "financing cash flow",
        rf"financing cash ?flows?|{_FLOW}financing(?: activities)?",
        concepts="NetCashProvidedByUsedInFinancingActivities",
        negative="cash used in financing",
    ),
    Line(
        "long-term debt", r"long[ -]term debt", concepts="LongTermDebtNoncurrent LongTermDebtAndCapitalLeaseObligations"
    ),
    Line(
        "stockholders' equity",
        r"(?:stock|share)holders?'?s? equity|total equity|book value",
        concepts="StockholdersEquity",
    ),
    Line(
        "retained earnings",
        "retained earnings|accumulated deficit",
        concepts="RetainedEarningsAccumulatedDeficit",
        negative="accumulated deficit",
    ),
    Line("accounts payable", "accounts payable|payables", concepts="AccountsPayableCurrent"),
    _COST_OF_SALES,
    _OPERATING_INCOME,
    _OPERATING_FLOW,
    _CAPEX,
    _CURRENT_ASSETS,
    _CURRENT_LIABILITIES,
    Line("total liabilities", "liabilities", concepts="Liabilities"),
    Line("total assets", "total assets|assets(?=.*¦{4}.?$)", "total_assets"),
    Line("inventory", "inventor(?:y|ies)", "inventory"),
    Line("receivables", "(?:(?:trade|accounts) )*receivables?", "receivables"),
    Line(
        "share count",
        r"(?:common )?shares(?: of common stock)?(?=.*outstanding)|outstanding (?:common )?shares|share count",
        "shares_outstanding",
    ),
    LIQUIDITY,
    CASH,
    NET_INCOME,
    REVENUE,
)
