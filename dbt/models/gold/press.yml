version: 2

models:
  - name: press_attention
    description: Articles that GDELT saw on each company or drug, by day in UTC. A day that was not covered has no row.
    columns:
      - {name: about, description: "The company's name, or else the name that was searched for."}
      - {name: is_lower_bound, description: "Whether there may be more: the list was cut, or holds only a part of the day."}
      - {name: counted_from, description: "timeline (GDELT's own count) or list (of articles)."}
