"""Pages whose form must come back when the store refuses what was typed in it."""

from collections.abc import Callable, Iterable
from typing import Any

from fastapi.responses import HTMLResponse

from assay.model.errors import AssayError, Outdated, Unverified
from assay.web.visits import Visit


def answered(visit: Visit, template: str, answer: Callable[[], dict[str, Any]], **form: Any) -> HTMLResponse:
    """The template gets the `form`, and either the answer's values or a `refusal`."""
    try:
        return visit.render(template, form=form, refusal=None, **answer())
    except (Unverified, Outdated):
        raise
    except AssayError as refusal:
        return visit.render(template, 404, form=form, refusal=refusal)


def filled(fields: Iterable[str] | None) -> list[str]:
    """A browser sends a form's empty fields too."""
    return list(dict.fromkeys(text for field in fields or () if (text := field.strip())))
