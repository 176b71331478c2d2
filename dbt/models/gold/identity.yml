version: 2

models:
  - name: organisations
    description: Every sponsor, collaborator, applicant and labeler, its company, and how the match was made.
  - name: drug_names
    description: Every brand, generic and code name, its drug, and how the match was made.
