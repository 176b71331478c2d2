version: 2

models:
  - name: policy_passages
    description: What companies say of the IRA, most-favoured-nation pricing and tariffs, and whether it is new.
