name: assay
profile: assay
config-version: 2

flags:
  send_anonymous_usage_stats: false

vars:
  # A quarter has 12 to 16 weeks.
  shortest_quarter_days: 80
  longest_quarter_days: 115
  # A smaller change to a reported flow is rounding or a reclassification, and not a recast.
  recast_tolerance: 0.01

# Every model is a view: dbt holds no state.
models:
  assay:
    +materialized: view
    staging:
      +schema: staging
    gold:
      +schema: gold

data_tests:
  assay:
    +store_failures_as: view
    blocking:
      +schema: blocking
      # Assay has dbt only create the views, and judges their rows itself before each publication.
      +error_if: "{{ '< 0' if var('create_only', false) else '> 0' }}"
      +warn_if: "{{ '< 0' if var('create_only', false) else '> 0' }}"
    warning:
      +schema: warning
      +severity: warn
