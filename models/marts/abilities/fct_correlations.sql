select * from {{ ref('int_correlations') }}
union all
select * replace (benchmark_b as benchmark_a, benchmark_a as benchmark_b)
from {{ ref('int_correlations') }}
order by study, cohort, benchmark_a, benchmark_b
