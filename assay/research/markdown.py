"""Markdown in which a document's words stay words."""

import re
from urllib.parse import quote


def escaped(text: object) -> str:
    line = re.sub(r"([\\`*_\[\]<>|!#~&$])", r"\\\1", " ".join(str("" if text is None else text).split()))
    # At the start of a line, these would open a list or underline a heading.
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+] |[-=]+$))", r"\1\\", line)


def web_address(url: str | None) -> str | None:
    """A document gives its own address, which could as well be a script."""
    return quote(url, safe=":/?&=#%+,@") if url and url.startswith(("https://", "http://")) else None


def link(text: str, url: str | None) -> str:
    return f"[{escaped(text)}]({address})" if (address := web_address(url)) else escaped(text)
