"""The SQL guard: whether a person's or an agent's SQL only reads. It parses, and never runs what it judges.

`sql` judges a query, and `log` keeps the decision. For the hook, `shell` finds the programs that a command line
starts, `clients` the SQL that each is given, and `dialects` reads the SQL of other engines.
"""
