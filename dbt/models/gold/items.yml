version: 2

models:
  - name: sections
    description: Each Item of each 10-K, 10-Q and 20-F, and of each annual report filed as an EX-13, with its text.
    columns:
      - {name: first_page, description: "The first physical page that it touches."}
      - {name: last_page, description: "The last. Other Items can lie between the two."}
      - {name: text, description: "Its parts of pages, verbatim and in order, joined by newlines."}
  - name: section_spans
    description: Each Item's part of each page, with its text and exact place.
  - name: section_pages
    description: The pages that each Item touches. It reads no text.
