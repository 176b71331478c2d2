"""The vocabulary: records, locators, and each table declared once."""
