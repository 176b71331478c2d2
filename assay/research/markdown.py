"""Markdown in which a document's words stay words."""

import re
from urllib.parse import quote

# A mark that can open nothing where it stands is left alone, so that grep finds "R&D" and "p<0.001".
_MARK = re.compile(r"[\\`*\[\]>|!#~$]|&(?=#|\w+;)|<(?![\d =])|(?<![^\W_])_|_(?![^\W_])")
# These would drive a terminal, or turn a line back to front.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _line(text: object) -> str:
    return " ".join(_CONTROL.sub(" ", str("" if text is None else text)).split())


def code(text: str) -> str:
    """Fit for a table's cell too."""
    return "`{}`".format(_line(text).replace("`", "'").replace("|", "\\|"))


def escaped(text: object) -> str:
    line = _MARK.sub(r"\\\g<0>", _line(text))
    # At the start of a line, these would open a list or underline a heading.
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+] |[-=]+$))", r"\1\\", line)


def web_address(url: str | None) -> str | None:
    """A document gives its own address, which could as well be a script."""
    return quote(url, safe=":/?&=#%+,@") if url and url.startswith(("https://", "http://")) else None


def link(text: str, url: str | None) -> str:
    return f"[{escaped(text)}]({address})" if (address := web_address(url)) else escaped(text)
