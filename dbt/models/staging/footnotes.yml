version: 2

models:
  - name: stg_note_texts
    description: The documents that can hold a report's notes, which are the report and its Exhibit 13.
  - name: stg_outlook_texts
    description: The reports, releases and prospectuses in which management speaks of the company's own cash.
  - name: stg_outlooks
    description: Each of those with its stance on going concern, its runway guidance and the runway computed that day.
    columns:
      - {name: stance_locator, description: "The page of the stance on going concern."}
      - {name: stance_quote, description: "Its words."}
  - name: stg_note_figures
    description: Every tagged number of the documents that can hold notes, with its place on the page.
