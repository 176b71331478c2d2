"""A brief in the terminal, with numbered sources."""

from collections.abc import Iterator
from textwrap import fill

from assay.cli.output import harmless, warn
from assay.model.briefs import Brief, Section
from assay.model.sentences import Citation

_WIDTH = 116


def print_brief(brief: Brief) -> None:
    cited: dict[str, Citation] = {}
    lines = [f"{brief.title} (as of {brief.as_of})", *(_wrapped(text, "! ") for text in brief.warnings)]
    for section in brief.sections:
        lines += ["", *_section(section, cited)]
    lines += ["", "Sources"] if cited else []
    lines += [f"  [{n}] {source.citation}  {source.locator}" for n, source in enumerate(cited.values(), 1)]
    print(harmless("\n".join(lines)))
    if brief.withheld:
        warn(f"sentences that failed the gate: {brief.withheld}. `assay audit withheld` lists them")


def _section(section: Section, cited: dict[str, Citation]) -> Iterator[str]:
    yield section.heading
    for statement in section.statements:
        for citation in statement.citations:
            cited.setdefault(citation.locator, citation)
        numbers = ", ".join(str(n) for n, locator in enumerate(cited, 1) if locator in statement.locators)
        author = f", {'opinion of' if statement.nature == 'opinion' else 'worded by'} {statement.model}"
        tag = f"[{numbers}{'; ' * bool(numbers)}{statement.claim_class}{author * bool(statement.model)}]"
        label = f"{statement.label}: " if statement.label else ""
        yield _wrapped(f"{label}{statement.text} {tag}", "  " if section.layout == "prose" else "  - ")
        # A reader can hold a model's words against the page's at a glance.
        for source in statement.sources if statement.model else ():
            if source.quote and source.quote not in statement.text:
                yield _wrapped(f"“{source.quote}”", "      > ")
    yield from (_wrapped(f"({note})", "  ") for note in section.notes)


def _wrapped(text: str, lead: str) -> str:
    return fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_long_words=False)
