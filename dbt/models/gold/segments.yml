version: 2

models:
  - name: segments
    description: Revenue by segment and product, and profit by segment, for each period as each report states it.
    columns:
      - {name: latest, description: "Whether its report is the last to state this level of the period."}
