load_from:
  - python_module:
      module_name: assay.platform.definitions
      location_name: assay.platform.definitions
