"""Tables in, tables out: what the Python dbt models compute for one study."""
