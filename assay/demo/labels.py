"""Two fictional rival drugs. One changes its carton, and then gains a warning that the other lacks."""

import json
from collections.abc import Iterator

from assay.demo.universe import Company, DemoFile
from assay.model.locator import SYNTHETIC_MARK
from assay.model.metadata import Metadata

_LIVER = " Liver failure, sometimes fatal, has been reported. Test liver function before each dose."


def labels(companies: list[Company]) -> Iterator[DemoFile]:
    maker, rival = companies[0], companies[5]
    yield _label(maker, "Zorvexa", 1, "20240610", dose=200, vials=1)
    yield _label(maker, "Zorvexa", 2, "20250303", dose=200, vials=2)
    yield _label(maker, "Zorvexa", 3, "20251215", dose=150, vials=2, warning=_LIVER)
    yield _label(rival, "Quelmira", 1, "20250121", dose=240, vials=1)


def _label(
    company: Company, brand: str, version: int, effective: str, *, dose: int, vials: int, warning: str = ""
) -> DemoFile:
    record = {
        "set_id": f"00000000-0000-4000-8000-{company.number:012}",
        "version": str(version),
        "effective_time": effective,
        "indications_and_usage": [f"{brand} is indicated for adults with relapsed Tarnhill syndrome."],
        "dosage_and_administration": [f"Give {dose} mg by infusion every three weeks."],
        "warnings_and_cautions": [f"Infusion reactions can occur. Stop {brand} if one is severe.{warning}"],
        "package_label_principal_display_panel": [f"{brand}. Rx only. Vials in this carton: {vials}."],
        "openfda": {
            "brand_name": [brand],
            "generic_name": [f"{brand[:4].lower()}ulimab"],
            "manufacturer_name": [company.name],
            "application_number": [f"BLA999{company.number:03}"],
            "is_original_packager": [True],
        },
    }
    page = {"meta": {"disclaimer": SYNTHETIC_MARK}, "results": [record]}
    return DemoFile(f"labels/{brand.lower()}-v{version}.json", json.dumps(page), Metadata())
