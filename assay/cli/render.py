"""Answers as a person reads them in a terminal."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from textwrap import fill

from tabulate import tabulate

from assay.cli.output import harmless, millions, print_table
from assay.model.checks import CheckResult, Failure
from assay.model.locator import row_cells
from assay.research.screen import VERDICTS
from assay.store.snapshot import Row

_FAILURES_SHOWN = 20
_NUMERIC = ["Liquidity $M", "Burn $M", "Runway y", "TTM runway", "Cap $M", "Burn/cap"]


_LEGEND = """
? unknown    * the latest quarter x 4 and the last four quarters (TTM) disagree
≥ a lower bound, because the source may lack securities. It can clear a company, or make it `possible`.
A `background` verdict rests on a dataset row. A facts table may lack long-term securities; a filing settles it.
Diluted and Acquired are chances within 12 months. `assay backtest` shows how far they can be trusted."""


def screen(rows: list[Row], as_of: date, *, show_unknown: bool) -> None:
    shown = [row for row in rows if show_unknown or row["verdict"] != "unknown"]
    counts = Counter(row["verdict"] for row in rows)
    summary = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    print(f"Danger Zone screen as of {as_of}: {summary or 'no company'}\n")
    if shown:
        scores = [
            name + " (synthetic)" * all(row[basis] != "real" for row in shown)
            for name, basis in (("Diluted", "financing_basis"), ("Acquired", "score_basis"))
        ]
        headers = ["Ticker", "Company", "Verdict", *_NUMERIC, "Specialists", *scores, "Class", "Notes"]
        print_table(headers, map(_screen_line, shown), _NUMERIC + scores)
        print(_LEGEND)
    if hidden := len(rows) - len(shown):
        print(f"Not shown: {hidden} unknown. --all lists each with its reason.")
        if not shown and (dates := [row["balance_sheet_date"] for row in rows if row["balance_sheet_date"]]):
            print(f"The latest balance sheet on hand is of {max(dates)}. --as-of screens an earlier day.")


def _screen_line(row: Row) -> list[object]:
    at_least = "≥" if row["liquidity_lower_bound"] else ""

    def runway(years: float | None, burn: float | None) -> str:
        return "none" if burn == 0 else "?" if years is None else f"{at_least}{years:.2f}"

    notes = ["below cash" if row["below_cash"] else None, row["reason"] if row["verdict"] == "unknown" else None]
    return [
        row["ticker"] or row["company_key"],
        (row["company"] or "")[:24],
        "DANGER" if row["danger_zone"] else row["verdict"],
        at_least + millions(row["liquidity"]),
        millions(row["annual_burn"]),
        runway(row["cash_runway_years"], row["annual_burn"]),
        ("* " if row["burn_disagrees"] else "") + runway(row["ttm_runway_years"], row["ttm_burn"]),
        millions(row["market_cap"]),
        _percent(row["burn_to_cap_ratio"], 1),
        "?" if row["ownership"] is None else f"{row['specialist_count']} {row['ownership']}",
        _percent(row["financing_probability"], 0),
        _percent(row["acquisition_probability"], 0),
        row["claim_class"],
        "; ".join(filter(None, notes)),
    ]


def _percent(ratio: float | None, digits: int) -> str:
    if ratio is None:
        return "?"
    return "<1%" if not digits and ratio < 0.005 else f"{ratio:.{digits}%}"


def facts(rows: list[Row]) -> None:
    print_table(
        ["Measure", "Period", "Value", "Unit", "Known from", "Until", "Class", "Source", "Locator"],
        (
            [
                row["measure"],
                _period(row),
                f"{'≥' if row['lower_bound'] else ''}{row['value']:,.15g}",
                *(row[name] for name in ("unit", "valid_from", "valid_to", "claim_class")),
                row["citation"] + (f" ({row['formula']})" if row["formula"] else ""),
                row["locator"],
            ]
            for row in rows
        ),
        ["Value"],
    )


def _period(row: Row) -> str:
    return f"{row['period_start']} to {row['period_end']}" if row["period_start"] else str(row["period_end"])


def explanation(tree: Row) -> None:
    print(harmless("\n".join(_explanation(tree))))


def _explanation(tree: Row) -> Iterator[str]:
    yield f"{tree['company'] or tree['ticker']} ({tree['ticker']}), as of {tree['as_of']}\n"
    yield from _operand(tree, "", set())
    if tree.get("reason"):
        yield f"\nNote: {tree['reason']}."


def _operand(node: Row, indent: str, explained: set[str]) -> Iterator[str]:
    effect = "" if node.get("effect") is None else f", which adds {node['effect']:+.2f} to the log-odds"
    if "locator" in node:
        sign = "less " if node["sign"] < 0 else ""
        amount = f"{sign}{node['value']:,.15g} {node['unit']}"
        yield f"{indent}{amount}: {node['name']}, {_period(node)} [{node['claim_class']}]"
        yield f"{indent}  {node['citation']}  {node['locator']}"
        yield f"{indent}  > {node['line']}"
    elif node["name"] in explained:
        yield f"{indent}{node['name']} = {_value(node)}, as above{effect}"
    else:
        explained.add(node["name"])
        yield f"{indent}{node['name']} = {_value(node)} [{node['claim_class']}]{effect}"
        yield f"{indent}  {'= ' + node['formula'] if 'formula' in node else node['citation']}"
        for operand in node.get("operands", []):
            yield from _operand(operand, indent + "    ", explained)


def _value(node: Row) -> str:
    value = node["value"]
    if verdict := node.get("verdict"):
        return f"{'unknown' if value is None else str(value).lower()} ({verdict})"
    if value is None:
        generates_cash = any(operand["name"].endswith("burn") and operand["value"] == 0 for operand in node["operands"])
        return "none: it generates cash" if generates_cash else "unknown"
    if isinstance(value, bool):
        return str(value).lower()
    if node["name"].endswith(("ratio", "probability", "growth")):
        return f"{value:.1%}"
    number = f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 2):g}"
    return f"at least {number}" if node.get("lower_bound") else number


def trace(traced: Row) -> str:
    """The words are returned, because an evidence bundle shows the same."""
    sections = {
        "Sources": [line for source in traced["sources"] for line in _source(source)] or ["None: no figure is cited."],
        "Run": _run(traced),
        "Checks of that run": [line for check in traced["checks"] for line in _check(check)] or ["None is on record."],
        "Warnings that stand on the company": [_failure(warning) for warning in traced["warnings"]] or ["None."],
    }
    lines = list(_explanation(traced["number"]))
    for heading, section in sections.items():
        lines += [f"\n{heading}", *(f"  {' '.join(line.splitlines())}" for line in section)]
    return harmless("\n".join(lines))


def _source(source: Row) -> list[str]:
    _, *later = source["ledger"]
    return [
        f"{source['title']}, published {source['published_at']}{_DATING.get(source['date_basis'], '')}",
        f"  Cited      {' '.join(source['locators'])}",
        f"  File       {source['name']}",
        f"  SHA-256    {source['sha256']}",
        f"  URL        {source['source_url'] or 'none was given'}",
        f"  Retrieved  {source['retrieved_at']}",
        *(f"  {'Withdrawn' if entry['withdrawn'] else 'Corrected'}  {entry['retrieved_at']}" for entry in later),
        f"  Parser     {source['parser']}, version {source['parser_version']}, published by run {source['run_id']}",
    ]


def _run(traced: Row) -> list[str]:
    row, run, snapshot = traced["row"], traced["run"], traced["snapshot"]
    lines = [
        f"Row        {row['table']}, valid from {row['valid_from']}, computed {row['recorded_from']}",
        *(f"Held back  by run {run_id}, which published nothing" for run_id in traced["held_back_by"]),
        f"Published  {run['published_at']} by Dagster run {run['run_id']}",
        f"Code       {_code(run)}",
    ]
    if snapshot != run:
        lines.append(f"Unchanged  as of {snapshot['published_at']}, run {snapshot['run_id']}, {_code(snapshot)}")
    return lines


def _code(run: Row) -> str:
    return f"Assay {run['assay_version'] or '(version not recorded)'}, hash {run['code_hash']}"


def _check(check: Row) -> list[str]:
    elsewhere = f", with {check['failures_elsewhere']:,} failures elsewhere" if check["failures_elsewhere"] else ""
    outcome = "failed" if check["failures"] else "passed" if check["covers_company"] else "not made of this company"
    return [f"{check['check']}: {outcome}{elsewhere}", *(f"  {Failure(**failure)}" for failure in check["failures"])]


def _failure(failure: Row) -> str:
    return f"{failure['check']}: {Failure(**failure)}"


def verification(results: list[CheckResult]) -> None:
    print_table(
        ["Check", "Result", "Failures"],
        ([r.check, "passed" if r.passed else "FAILED" if r.blocking else "warning", len(r.failures)] for r in results),
        ["Failures"],
    )
    for result in results:
        if result.failures:
            print(f"\n{result.check}")
        for failure in result.failures[:_FAILURES_SHOWN]:
            print(harmless(f"  {failure}" + (f" ({failure.locator})" if failure.locator else "")))
        if more := result.failures[_FAILURES_SHOWN:]:
            print(f"  and {len(more):,} more, which --json lists")


_DATING = {
    "signature": " (by its signature)",
    "effective": " (approximate: the label's effective time)",
    "imported": " (undated, so counted from its import)",
}


def page(found: Row) -> None:
    print(f"{found['citation']}  {found['locator']}")
    if found["page_no"]:
        print(f"Published {found['published_at']}{_DATING.get(found['date_basis'], '')}")
    print(f"{found['url']}\n" if found["url"] else "")
    for is_table, group in groupby(found["text"].split("\n"), key=lambda line: bool(row_cells(line))):
        lines = list(group)
        print(_aligned([row_cells(line) for line in lines]) if is_table else "\n".join(lines))


def _aligned(rows: list[list[str]]) -> str:
    width = max(map(len, rows))
    padded = [[fill(cell, 70) for cell in row] + [""] * (width - len(row)) for row in rows]
    return tabulate(padded, tablefmt="plain", disable_numparse=True, colalign=["left", *["right"] * (width - 1)])
