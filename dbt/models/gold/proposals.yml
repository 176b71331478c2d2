version: 2

models:
  - name: stg_proposal_sources
    description: The documents that a model may be asked about, and what each may be read for.
    columns:
      - {name: reports_results, description: "Whether a result in it can be a report of its own, and not a retelling."}
      - {name: deal_id, description: "The doc_id under which its deal is kept. Null if its form is not read for deals."}
      - {name: stated_terms, description: "The terms that the rules read of that deal, as JSON."}
      - {name: is_pdf, description: "Whether its pages can be drawn."}
  - name: stg_proposals
    description: Each proposal whose source is in the store, once, with a person's last decision on it.
    columns:
      - {name: decision_locator, description: "The row of that decision."}
      - {name: settled, description: "What the person saw in the figure, as JSON."}
      - {name: settled_quote, description: "The same, as the decision words it."}
      - {name: source_state, description: "A hash of the source's row, so that a change to it has the proposal judged again."}
  - name: stg_proposed_results
    description: The results that models proposed and that were admitted.
  - name: stg_proposed_edges
    description: The edges that models proposed and that were admitted.
  - name: proposals
    description: What models proposed and their pages, or a person, bore out. quarantine.proposals has the rest.
    columns:
      - {name: page_locator, description: "The page that the model read."}
      - {name: figure_locator, description: "For a value read from a figure, its page. The locator is then a person's decision."}
