"""A study's pages, each of which goes by the name of its section."""

from collections.abc import Iterable

from assay.model.locator import Passage
from assay.parsers.draft import Draft


def add_page(draft: Draft, name: str, lines: Iterable[str | None]) -> str:
    """Returns its locator."""
    part = f"p{len(draft.passages) + 1}"
    kept = (line.rstrip() for text in lines if text for line in text.splitlines() if line.strip())
    draft.passages.append(Passage(part, name, "\n".join([name, *kept])))
    return f"{draft.doc_id}#{part}"


def labelled(label: str, *said: object) -> str | None:
    """A line, if there is anything to say."""
    return f"{label}: {text}" if (text := joined(*said)) else None


def joined(*said: object, by: str = "; ") -> str:
    return by.join(str(each) for each in said if each not in (None, ""))


def spoken(code: str | None) -> str | None:
    """ACTIVE_COMPARATOR in words."""
    return code and (code.replace("_", " ").lower() if code.isupper() else code)


def aside(text: str, remark: object) -> str:
    return f"{text} ({remark})" if remark else text
