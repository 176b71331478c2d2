version: 2

models:
  - name: press_attention
    description: Articles that GDELT saw on each company or drug, by day in UTC. A day that was not covered has no row.
    columns:
      - {name: counted_from, description: "timeline (GDELT's own count) or list (of articles)."}
