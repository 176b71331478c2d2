version: 2

models:
  - name: stg_transcripts
    description: Each transcript, with the call that it records.
    columns:
      - {name: call_id, description: "The call. It is the same for both halves and for every source."}
      - {name: quarter_no, description: "The fiscal quarter as a number that rises by one a quarter. Null for a conference."}
  - name: stg_turns
    description: Each turn of each transcript, without its text.
    columns:
      - {name: call_id, description: "The call. It is the same for both halves and for every source."}
      - {name: quarter_no, description: "The fiscal quarter as a number that rises by one a quarter. Null for a conference."}
      - {name: preferred, description: "Whether this is the source to read. Those turns give each call once."}
