select * from {{ ref('int_cohorts') }}
order by study, cohort
