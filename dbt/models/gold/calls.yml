version: 2

models:
  - name: calls
    description: Each transcript of each call, with its grade and the reason for it.
  - name: call_turns
    description: Who says what in each transcript, the question that it answers, and the grade.
