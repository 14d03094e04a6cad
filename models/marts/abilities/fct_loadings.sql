select * from {{ ref('int_loadings') }}
order by study, cohort, benchmark
