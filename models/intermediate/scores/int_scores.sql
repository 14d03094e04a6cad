-- DuckDB sorts NaN above every number, so one left in would rank first.
select *
from {{ ref('int_reported_scores') }}
where isfinite(score)
