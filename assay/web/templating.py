"""Templates, in which every value is escaped, and the formats that they share."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from assay.model.numbers import dollars
from assay.research.markdown import web_address

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "dollars": dollars,
    "percent": lambda share, decimals=1: f"{share:,.{decimals}%}",
    "count": lambda number, decimals=0: f"{number:,.{decimals}f}",
    "words": lambda name: name.replace("_", " "),
    "sentence": lambda text: text[:1].upper() + text[1:],
    "web": web_address,
}
