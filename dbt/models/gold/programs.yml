version: 2

models:
  - name: dim_company
    description: One row for each company, with its market cap and the screen's metrics as of the reader's date.
    columns:
      - {name: market_cap, description: "In dollars: the screen's, or off the screen the latest stated one. Null if stale or unknown."}
      - {name: market_cap_date, description: "The trade date of the market cap."}
      - {name: ownership, description: "Peripheral, Core or Core+."}
      - {name: valid_from, description: "The day from which this version held. Null for a company with no figures."}
  - name: dim_trial
    description: One row for each study, as it stood on the reader's date, with its lead sponsor's company.
    columns:
      - {name: trial_key, description: "The study's surrogate key."}
  - name: dim_program
    description: One row for each drug that a company develops or sells, as of the reader's date.
    columns:
      - {name: mechanism_key, description: "The mechanism's surrogate key. Null where the mechanism is unknown."}
      - {name: basis, description: "What shows the drug to be the company's: application, label, filing or trial."}
      - {name: mechanism_basis, description: "quoted (from a document), list (Assay's) or stem (the ending of the name)."}
      - {name: mechanism_locator, description: "The page that gives the mechanism."}
      - {name: mechanism_quote, description: "Words that stand there."}
      - {name: mechanism_class, description: "How far the mechanism can be trusted."}
  - name: dim_mechanism
    description: One row for each mechanism of any drug, with the first words that gave it to one.
  - name: drug_statements
    description: What studies, labels and filings say of names that may be drugs'.
