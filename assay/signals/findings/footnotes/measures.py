"""The amounts in the notes that are followed from report to report."""

import re
from typing import NamedTuple

from assay.model.footnotes import Topic


class Measure(NamedTuple):
    name: str
    topic: Topic
    weight: float
    """The materiality of a move that is large for the company."""
    concept: str
    """Matches the whole name of a tag, the filer's own included."""
    wording: str | None = None
    """Finds it in an untagged sentence."""


# The first that fits is taken.
MEASURES = (
    Measure(
        "litigation accrual",
        "legal",
        0.9,
        r"LossContingency(?:Accrual(?:At)?CarryingValue|AccrualProductLiability(?:Net|Gross))(?:Current|Noncurrent)?"
        r"|(?:Accrued)?(?:Litigation|Legal|ProductLiability)(?:Settlements?)?(?:Reserves?|Accruals?"
        r"|Liability)(?:Current|Noncurrent)?"
        r"|(?:Estimated)?LitigationLiability",
        r"\b(?:accru(?:ed|als?)|reserves?)\b",
    ),
    Measure(
        "possible loss",
        "legal",
        0.8,
        r"LossContingency(?:EstimateOfPossibleLoss|RangeOfPossibleLoss(?:Maximum|PortionNotAccrued))",
        r"possible loss",
    ),
    Measure("litigation charge", "legal", 0.72, r"LossContingencyLossInPeriod|LitigationSettlementExpense"),
    Measure("damages awarded", "legal", 0.8, r"LossContingencyDamagesAwardedValue"),
    Measure("settlement", "legal", 0.8, r"LitigationSettlementAmountAwarded(?:To|From)OtherParty"),
    Measure(
        "unrecognized tax benefits",
        "tax",
        0.6,
        r"UnrecognizedTaxBenefits|LiabilityForUncertainTaxPositionsNoncurrent",
        r"unrecogni[sz]ed tax benefits|uncertain tax positions",
    ),
    Measure("proposed tax assessment", "tax", 0.8, r"IncomeTaxExamination(?:EstimateOfPossibleLoss|Proposed\w+)"),
    Measure("valuation allowance", "tax", 0.65, r"DeferredTaxAssetsValuationAllowance", r"valuation allowance"),
    Measure(
        "royalty financing",
        "debt",
        0.65,
        r"(?:Deferred)?(?:RevenueInterest|Royalty)(?:Financing)?(?:Liability|Obligation)(?:Net|Noncurrent)?"
        r"|Liability(?:Related)?(?:To|For)(?:The)?SaleOfFuture(?:Royalties|Revenues?)(?:Net|Noncurrent)?",
    ),
    Measure(
        "short-term debt",
        "debt",
        0.55,
        r"ShortTermBorrowings|DebtCurrent|CommercialPaper",
        r"commercial paper.{,40}outstanding",
    ),
    Measure(
        "debt",
        "debt",
        0.7,
        r"LongTermDebt(?:AndCapitalLeaseObligations)?(?:Noncurrent|IncludingCurrentMaturities)?"
        r"|DebtInstrumentCarryingAmount"
        r"|DebtLongtermAndShorttermCombinedAmount|DebtAndCapitalLeaseObligations|LineOfCredit|SeniorNotes|SecuredDebt"
        r"|(?:Convertible)?(?:LongTerm)?(?:Notes|Loans)Payable|ConvertibleDebt(?:Noncurrent)?",
        r"(?:principal|borrowings?|balance|debt|loans?)\b.{,30}outstanding"
        r"|outstanding (?:principal|borrowings|balance|debt)",
    ),
    Measure(
        "purchase commitments",
        "contingencies",
        0.6,
        r"PurchaseObligation|PurchaseCommitmentRemainingMinimumAmountCommitted|ContractualObligation"
        r"|UnrecordedUnconditionalPurchaseObligationBalanceSheetAmount|LongTermPurchaseCommitmentAmount",
        r"purchase (?:commitments|obligations)",
    ),
    Measure("contingent consideration", "contingencies", 0.55, r"BusinessCombinationContingentConsiderationLiability"),
    Measure("guarantees", "contingencies", 0.55, r"GuaranteeObligationsMaximumExposure"),
    Measure(
        "concentration",
        "concentration",
        0.62,
        r"ConcentrationRiskPercentage1?",
        r"(?:customer|wholesaler|distributor|pharmac(?:y|ies)\b).{,120}(?:account(?:ed|ing) for|represent|compris)"
        r"|(?:from|to) (?:a single|one|two|three|its largest|our largest) (?:customer|wholesaler|distributor)",
    ),
)
BY_NAME = {measure.name: measure for measure in MEASURES}
_CONCEPTS = [(re.compile(measure.concept), measure) for measure in MEASURES]
_WORDINGS = [(re.compile(measure.wording, re.IGNORECASE), measure) for measure in MEASURES if measure.wording]
_SHARED: dict[Topic, Topic] = {"contingencies": "legal"}


def by_concept(concept: str) -> Measure | None:
    name = concept.rpartition(":")[2]
    return next((measure for pattern, measure in _CONCEPTS if pattern.fullmatch(name)), None)


def by_wording(words: str, topic: Topic) -> Measure | None:
    """Words mean a measure only in a note on its topic: "accrued" is a litigation accrual only among contingencies."""
    fitting = (measure for pattern, measure in _WORDINGS if pattern.search(words))
    return next((measure for measure in fitting if measure.topic in (topic, _SHARED.get(topic))), None)
