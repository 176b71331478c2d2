version: 2

models:
  - name: stg_result_texts
    description: The documents that may be a paper, a poster, an abstract or a press release.
  - name: stg_trial_profiles
    description: What tells each trial, its arms and its endpoints in a text.
    columns:
      - {name: conditions, description: "Its conditions, as JSON."}
      - {name: measures, description: "The names of its endpoints, as JSON."}
      - {name: arms, description: "The number, the type and a drug of each arm, as JSON."}
      - {name: spellings, description: "Each spelling of each of its drugs, with the drug, as JSON."}
  - name: stg_eligibility
    description: The page of each capture that says who may enrol.
  - name: articles
    description: Each PubMed record, with its trials and any retraction.
  - name: evidence
    description: Each reported result. One that is superseded or retracted stays, marked with the reason.
    columns:
      - {name: trial_key, description: "The trial's surrogate key."}
  - name: trial_arms
    description: Each drug that each arm of each trial receives. A trial that lists no arm has a row with none.
    columns:
      - {name: intervention, description: "The intervention, as the registry spells it."}
  - name: comparison
    description: Each drug in each trial, by endpoint, with its setting and its standing result. Null is not known.
    columns:
      - {name: trial_key, description: "The trial's surrogate key."}
      - {name: mechanism_locator, description: "The page that gives the mechanism. Null if it comes from Assay's list."}
