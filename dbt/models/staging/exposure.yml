version: 2

models:
  - name: stg_fda_names
    description: The drugs of each ingredient, and the company of each applicant, that the FDA's books name.
