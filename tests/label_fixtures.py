"""Small fictional drug labels, as SPL XML and as openFDA records."""

import json
import re
from xml.sax.saxutils import escape

from assay.model.loinc import kind_of

BOXED, INDICATIONS, DOSAGE, WARNINGS, ADVERSE = "34066-1", "34067-9", "34068-7", "43685-7", "34084-4"
PREGNANCY, POPULATIONS, SUPPLIED, ADDRESS, PANEL = "42228-7", "43684-0", "34069-5", "42229-5", "51945-4"
LABELER = "Acme Fictional Bio, Inc."


def section(loinc, text, title=None):
    """`text` is prose with a paragraph on each line, SPL markup if it starts with `<`, or a dict of subsections."""
    title = kind_of(loinc).name if title is None and loinc != ADDRESS else title or ""
    if isinstance(text, dict):
        body = "".join(section(*subsection) for subsection in text.items())
    elif text.startswith("<"):
        body = f"<text>{text}</text>"
    else:
        body = f"<text>{''.join(f'<paragraph>{escape(line)}</paragraph>' for line in text.splitlines())}</text>"
    return f'<component><section><code code="{loinc}"/><title>{title}</title>{body}</section></component>'


def spl(set_id, version, effective, brand, sections, labeler=LABELER, repackaged=False, generic=None):
    """`effective` is a date, or one written YYYY-MM-DD. `sections` maps LOINC codes to text, as `section` takes it."""
    source = (
        '<asEquivalentEntity><definingMaterialKind><code code="0000-0001"/></definingMaterialKind></asEquivalentEntity>'
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<document xmlns="urn:hl7-org:v3">
  <code code="34391-3" displayName="HUMAN PRESCRIPTION DRUG LABEL"/>
  <effectiveTime value="{str(effective).replace("-", "")}"/>
  <setId root="{set_id}"/>
  <versionNumber value="{version}"/>
  <author><assignedEntity><representedOrganization>
    <name>{escape(labeler)}</name>
  </representedOrganization></assignedEntity></author>
  <component><structuredBody>
    <component><section><code code="48780-1"/><subject><manufacturedProduct>
      <manufacturedProduct>
        <name>{escape(brand)}</name>
        <asEntityWithGeneric><genericMedicine>
          <name>{escape(generic or f"{brand.lower()}mab")}</name>
        </genericMedicine></asEntityWithGeneric>
        {source if repackaged else ""}
      </manufacturedProduct>
      <subjectOf><approval><id extension="NDA999001"/></approval></subjectOf>
    </manufacturedProduct></subject></section></component>
    {"".join(section(*item) for item in sections.items())}
  </structuredBody></component>
</document>""".encode()


def openfda_record(set_id, version, effective, brand, sections, labeler=LABELER, repackaged=False, generic=None):
    """The label that `spl` makes of the same arguments, flattened as openFDA does it."""
    record = {"set_id": set_id, "version": str(version), "effective_time": str(effective).replace("-", "")}
    record["openfda"] = {
        "brand_name": [brand],
        "generic_name": [(generic or f"{brand}mab").upper()],
        "manufacturer_name": [labeler],
        **({"original_packager_product_ndc": ["0000-0001"]} if repackaged else {"is_original_packager": [True]}),
    }
    pending = list(sections.items())
    for loinc, text in pending:
        markup, field = section(loinc, text), kind_of(loinc).field
        words = " ".join(re.sub(r"<[^>]+>", " ", markup).split())
        record[field] = [words.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")]
        if tables := re.findall(r"<table.*?</table>", markup, re.S):
            record[f"{field}_table"] = tables
        pending += text.items() if isinstance(text, dict) else []
    return record


def openfda(*records):
    """A page of results."""
    return json.dumps({"meta": {"results": {"total": len(records)}}, "results": records}).encode()
