version: 2

models:
  - name: thesis_claims
    description: Each claim of each thesis, in the version that stood. `assay thesis` gives their states and flags.
    columns:
      - {name: thesis, description: "The thesis's name."}
      - {name: about, description: "The company, as the thesis names it."}
      - {name: retired, description: "Whether the thesis is no longer watched."}
      - {name: claim_id, description: "The claim. It stays the same when the claim is reworded."}
      - {name: statement, description: "What its author believes, as written."}
      - {name: confidence, description: "How sure its author is, from 0 to 1."}
      - {name: conditions, description: "What must hold for it to stand, as written."}
      - {name: evidence_for, description: "How many pieces of evidence are listed for it."}
      - {name: evidence_against, description: "How many are listed against it."}
      - {name: author, description: "Who made the claim."}
      - {name: made_on, description: "The day on which it was made."}
      - {name: origin, description: "What it came from."}
      - {name: reviewed_on, description: "The day on which its flags were last weighed."}
      - {name: claim_class, description: "Always assumption."}
      - {name: published_at, description: "The day from which this version is valid."}
      - {name: kept_at, description: "When this version was kept."}
      - {name: doc_id, description: "This version's document."}
      - {name: locator, description: "The row that holds this version."}
