"""Fictional files of the FDA and CMS, in their real formats."""

import json

PURPLE = (
    "N/R/U,Applicant,BLA Number,Proprietary Name,Proper Name,BLA Type,Marketing Status,Approval Date,"
    "Ref. Product Proprietary Name,Submission Type,Ref. Product Exclusivity Exp. Date,Orphan Exclusivity Exp. Date"
)


def lines(*rows):
    return "".join(f"{row}\r\n" for row in rows)


def product(
    number=200001, brand="ZORVEXA", approved="Mar 5, 2020", kind="N", strength="5MG", no=1, ingredient="ZORVATINIB"
):
    holder = "ACME FICTIONAL BIO INC" if kind == "N" else "COPYCAT LABS"
    return f"{ingredient}~TABLET;ORAL~{brand}~X~{strength}~{kind}~{number}~{no:03}~{approved}~RX~{holder}"


def products(*rows):
    header = "Ingredient~DF;Route~Trade_Name~Applicant~Strength~Appl_Type~Appl_No~Product_No~Approval_Date~Type"
    return lines(f"{header}~Applicant_Full_Name", *(rows or [product()]))


def patent(number, year, flags="", day="Jan 9", no=1):
    """Flags are S for substance, P for product and D for delisted."""
    substance, form, delisted = ("Y" * (flag in flags) for flag in "SPD")
    return f"N~200001~{no:03}~{number}~{day}, {year}~{substance}~{form}~~{delisted}"


def patents(*rows):
    header = "Appl_Type~Appl_No~Product_No~Patent_No~Patent_Expire_Date_Text~Drug_Substance_Flag~Drug_Product_Flag"
    return lines(f"{header}~Patent_Use_Code~Delist_Flag", *rows)


def exclusivities(*rows):
    return lines("Appl_Type~Appl_No~Product_No~Exclusivity_Code~Exclusivity_Date", *(f"N~200001~001~{r}" for r in rows))


def licence(number=761001, brand="Quilvo", approved="4-Sep-16", copies="", until="", name="quilumab"):
    holder, kind = ("Copycat Labs", "351(k) Biosimilar") if copies else ("Acme Fictional Bio", "351(a)")
    return f",{holder},{number},{brand},{name},{kind},Rx,{approved},{copies},Original,{until},"


def purple(*rows, changes=()):
    return lines("Purple Book Monthly Historical Data Changes Report - March 2025", "", PURPLE, *changes, PURPLE, *rows)


def part_b(*rows):
    return lines("HCPCS_Cd,Brnd_Name,Gnrc_Name,Tot_Spndng_2022,Tot_Spndng_2023", *rows)


def part_d(*rows, as_json=False):
    header = "Brnd_Name,Gnrc_Name,Mftr_Name,Tot_Spndng_2022,Tot_Spndng_2023"
    objects = [dict(zip(header.split(","), row.split(","), strict=True)) for row in rows]
    return json.dumps(objects) if as_json else lines(header, *rows)
