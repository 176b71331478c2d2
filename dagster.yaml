# Read by `dagster dev` in this folder when DAGSTER_HOME is unset.
telemetry:
  enabled: false
nux:
  enabled: false
