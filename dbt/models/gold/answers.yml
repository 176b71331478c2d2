version: 2

models:
  - name: call_answers
    description: Each turn of a call that answers an analyst, beside its question, and whether it deflects.
    columns:
      - {name: question, description: "The analyst's whole turn."}
      - {name: text, description: "The whole answering turn."}
  - name: call_phrases
    description: How often each call's executives named each drug, metric, name and phrase, and which are new or dropped.
