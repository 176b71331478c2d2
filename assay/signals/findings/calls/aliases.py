"""The names that a company's own documents give to its drugs."""

import pandas as pd

from assay.evidence.drugs import stated_aliases
from assay.model.answers import DrugAlias
from assay.signals.findings import as_frame
from assay.signals.prose import with_pages


def drug_aliases(documents: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    """Each pair of names that a document gives to one drug, where it first does."""
    found: dict[tuple[str, str, str], DrugAlias] = {}
    for document, held in with_pages(documents[documents.company_key.notna()], pages):
        for page_no, page in held.items():
            text = " ".join(page.text.split())
            for name, other, start, stop in stated_aliases(text):
                alias = DrugAlias(
                    doc_id=document.doc_id,
                    company_key=document.company_key,
                    name=name,
                    other=other,
                    locator=f"{document.doc_id}#p{page_no}",
                    quote=text[text.rfind(" ", 0, start) + 1 : f"{text} ".find(" ", stop)],
                    claim_class=document.claim_class,
                    valid_from=document.valid_from,
                )
                found.setdefault((document.doc_id, name, other), alias)
    return as_frame(DrugAlias, found.values())
