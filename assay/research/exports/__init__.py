"""The gold views of one snapshot, as files, as Delta tables or in Databricks."""
