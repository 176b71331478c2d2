version: 2

models:
  - name: stg_edge_places
    description: Each page or row that an edge may cite, and the file that holds its text.
    columns:
      - {name: is_quoted, description: "Whether an edge may quote it."}
  - name: stg_edge_passages
    description: The pages and rows that the graph's edges cite. The text is empty where no edge quotes it.
    columns:
      - {name: part, description: "The page or row within its document, such as p12."}
  - name: triples
    description: The edges of the knowledge graph, each with its citation and class. quarantine.triples has the rest.
  - name: diligence_queue
    description: Each event that touches a holding, itself or through the graph, with the factors that rank it.
    columns:
      - {name: priority, description: "How soon to read it, from 0 to 1. It is a rule of thumb, and has no direction."}
      - {name: event_id, description: "The finding_id of a finding, or the evidence_id of a report's first result."}
      - {name: about, description: "The company, drug or trial that the event is about."}
      - {name: connection, description: "What that is to the holding, such as a drug with the same mechanism."}
      - {name: triple_ids, description: "The edges that lead from the holding to it, in order."}
      - {name: closeness, description: "The weight of that connection, from 0 to 1."}
      - {name: freshness, description: "One on the day of publication. It halves every 30 days."}
      - {name: mechanism_neighbours, description: "Other companies with the mechanism of the holding's drug on the path, or else of any of its drugs. Null if none is known."}
      - {name: catalysts_in_90_days, description: "The holding's catalysts that may fall in the next 90 days."}
      - {name: next_catalyst, description: "The expected date of the first of them."}
