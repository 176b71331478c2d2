version: 2

models:
  - name: stg_speech
    description: The turns of each call, from the one transcript to read, with their text.
  - name: stg_drug_names
    description: Pairs of names for one drug, from the documents and labels of companies with calls, as first stated.
