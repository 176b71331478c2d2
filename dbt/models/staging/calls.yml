version: 2

models:
  - name: stg_transcripts
    description: Each transcript, with the call that it records.
    columns:
      - {name: quarter_no, description: "The fiscal quarter as a number that rises by one a quarter. Null for a conference."}
  - name: stg_speeches
    description: What the company's people say in each transcript, turn by turn.
  - name: stg_turns
    description: Each turn of each transcript, without its text.
    columns:
      - {name: quarter_no, description: "The fiscal quarter as a number that rises by one a quarter. Null for a conference."}
      - {name: preferred, description: "Whether this is the source to read. Those turns give each call once."}
