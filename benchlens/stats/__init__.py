"""Statistics: arrays in, frozen results out. Nothing here knows of files, dbt or DuckDB."""
