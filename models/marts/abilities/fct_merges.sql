select * from {{ ref('int_merges') }}
order by study, cohort, linkage, step
