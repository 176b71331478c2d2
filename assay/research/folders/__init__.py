"""Research folders: cited Markdown on each company and drug, among which a person keeps notes."""
