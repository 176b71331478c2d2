version: 2

models:
  - name: stg_parties
    description: Every name that a source gives to a sponsor, collaborator, applicant, labeler or manufacturer.
  - name: stg_subsidiary_lists
    description: The pages of each company's latest Exhibit 21.
  - name: stg_drug_mentions
    description: Each brand with its ingredients, as the FDA's books, labels, Medicare and product lines give them.
    columns:
      - name: source
        description: fda, label, medicare or segment.
  - name: stg_overrides
    description: Each override, with the moment at which it entered the store.
