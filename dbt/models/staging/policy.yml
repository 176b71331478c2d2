version: 2

models:
  - name: stg_policy_texts
    description: The documents in which a company speaks for itself.
    columns:
      - {name: genre, description: "Whether it is an annual or quarterly report, a release or a call."}
