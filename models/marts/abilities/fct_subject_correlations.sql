select * from {{ ref('int_subject_correlations') }}
order by study, cohort, benchmark, level, part
