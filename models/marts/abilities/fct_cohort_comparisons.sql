select * from {{ ref('int_cohort_comparisons') }}
order by study, cohort_a, cohort_b
