assay:
  target: store
  outputs:
    store:
      type: duckdb
      # Assay runs dbt on a copy of this project, at cache/dbt/<hash> inside the store.
      path: ../../../warehouse.duckdb
      threads: 1
      config_options:
        autoinstall_known_extensions: false
