"""Drug labels."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from assay.model.derived import LabelChange, LabelVersion
from assay.model.locator import derived_class
from assay.research import listings
from assay.store.snapshot import Row
from assay.web.api.answering import Call, Found, operation
from assay.web.api.citing import Source
from assay.web.api.parameters import Asked, Name, Names
from assay.web.api.shapes import Cited, OfCompany, Shape, with_columns

VersionNumber = Annotated[int, Field(ge=0, le=10**9)]


@with_columns(LabelVersion, "set_id version brand generic labeler role application effective_on doc_id")
class Version(Shape):
    """One version of a drug's label."""

    published_at: date
    """The day from which it stood."""
    current: bool
    """Whether it is the label's latest version."""


class Label(Version, OfCompany):
    """One version of a drug's label, and what it changed."""

    versions_held: int
    """How many versions the store holds, up to this one."""
    changed_sections: list[str]
    """The sections that it changed clinically."""
    last_clinical_change: date | None
    """The day of the label's last clinical change, up to this version."""


class OfLabels(Asked):
    drug: Name | None = None
    """Only the labels that this brand, generic name or set id fits."""
    versions: bool = False
    """List the earlier versions too."""


@operation(Label)
def labels(call: Call, asked: OfLabels) -> Found:
    """The latest version of each drug label, by brand."""
    rows = call.reader.labels(asked.drug, versions=asked.versions)
    documents = listings.documents(call.snapshot, doc_ids=[row["doc_id"] for row in rows]) if rows else []
    wholes = {each["doc_id"]: Source(each["doc_id"], each["title"], each["source_url"]) for each in documents}
    return Found([row | {"sources": [wholes[row["doc_id"]]]} for row in rows])


class Span(Shape):
    """A run of a redline."""

    kind: Literal["same", "removed", "added", "skipped"]
    """What became of it."""
    text: str
    """Its words."""


@with_columns(LabelChange, "section subsection change nature clinical words_removed words_added before_locator locator")
@with_columns(LabelChange, "loinc", nullable=True)
class Redline(Cited):
    """A section that changed."""

    spans: list[Span]
    """The whole section, in order."""


class Versions(Shape):
    old: Version
    """The earlier version."""
    new: Version
    """The later version."""


class OfSections(Asked):
    section: Names = Field([])
    """Only these sections, by name or LOINC code."""


class OfDiff(OfSections):
    drug: Name
    """A brand, a generic name or a set id."""
    old: VersionNumber | None = None
    """The earlier version. By default, the one held before `new`."""
    new: VersionNumber | None = None
    """The later version. By default, the latest."""

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.old is not None and self.new is not None and self.old > self.new:
            raise ValueError("old is later than new")
        return self


@operation(Redline, Versions)
def label_diff(call: Call, asked: OfDiff) -> Found:
    """A redline of two versions of a label, a row for each section that changed."""
    found = call.reader.label_diff(asked.drug, asked.old, asked.new, asked.section)
    return _of_two(found, "old", "new")


class Said(Shape):
    """A statement of a label."""

    text: str
    """Its words."""
    match: Literal["same", "similar", "only"]
    """What the other label has of it, anywhere in that section."""


class Opposite(Shape):
    """Runs of statements that stand opposite each other."""

    a: list[Said]
    """The first label's."""
    b: list[Said]
    """The second label's."""


class Paired(Cited):
    """One section of two labels."""

    loinc: str | None
    """The section's LOINC code."""
    section: str
    """Its name."""
    pairs: list[Opposite]
    """Its statements, in order."""


class Rivals(Shape):
    a: Version
    """The first label."""
    b: Version
    """The second label."""


class OfRivals(OfSections):
    a: Name
    """The first label: a brand, a generic name or a set id."""
    b: Name
    """The second label."""


@operation(Paired, Rivals)
def label_compare(call: Call, asked: OfRivals) -> Found:
    """Two labels side by side, a row for each clinical section."""
    found = call.reader.label_compare(asked.a, asked.b, asked.section)
    for row in found["sections"]:
        row["pairs"], row["locators"] = row["rows"], [row[side]["locator"] for side in "ab" if row[side]]
        row["uncited_reason"] = "neither label has this section"
    return _of_two(found, "a", "b")


def _of_two(found: Row, *sides: str) -> Found:
    claim_class = derived_class(found[side]["claim_class"] for side in sides)
    rows = [row | {"claim_class": claim_class} for row in found["sections"]]
    return Found(rows, beside={side: found[side] for side in sides})
