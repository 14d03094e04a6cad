name: benchlens
profile: benchlens

macro-paths: [dbt_project/macros]
docs-paths: [dbt_project/docs]
test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

on-run-end:
  - "{{ publish(results) }}"

seeds:
  benchlens:
    +schema: seeds

models:
  benchlens:
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      +materialized: table
    marts:
      +materialized: table
      +contract: {enforced: true}
      +persist_docs: {relation: true, columns: true}
