"""Markdown in which a document's words stay words."""

import re
from urllib.parse import quote


def escaped(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|!#~&$])", r"\\\1", " ".join(str("" if text is None else text).split()))


def link(text: str, url: str | None) -> str:
    if not url or not url.startswith(("https://", "http://")):
        return escaped(text)
    return f"[{escaped(text)}]({quote(url, safe=':/?&=#%+,@')})"
