seeds:
  - name: chance_levels
    description: The percent that uniform guessing scores on well-known benchmarks; model-labelled.
    config:
      column_types: {chance: double}
