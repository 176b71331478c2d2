version: 2

models:
  - name: press_attention
    description: Articles that GDELT saw on each company or drug, by day in UTC. A day that was not covered has no row.
    columns:
      - {name: topic, description: "The company's name, or else the name that was searched for."}
      - {name: lower_bound, description: "Whether the true value may be higher."}
      - {name: basis, description: "What it rests on."}
