"""What can be asked."""

from assay.web.api.operations import companies, drugs, findings, labels, scores, sources, work

GROUPS = {
    "Companies": (
        *(companies.screen, companies.companies, companies.facts, companies.financials),
        *(companies.holders, companies.explain),
    ),
    "Scores": (scores.scores, scores.outcomes, scores.model_cards, scores.backtest),
    "Findings": (findings.changes, findings.findings, findings.drift),
    "Sources": (sources.documents, sources.page, sources.verify, sources.search, work.ask),
    "Drugs": (drugs.catalysts, drugs.crowding, drugs.exposure, drugs.graph, drugs.compare),
    "Labels": (labels.labels, labels.label_diff, labels.label_compare),
    "Work": (work.theses, work.thesis, work.reports, work.report, work.health, work.queue),
}
