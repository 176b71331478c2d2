"""The workbench, the API and the MCP server: thin front ends over the library."""
