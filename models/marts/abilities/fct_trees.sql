select * from {{ ref('int_trees') }}
order by study, cohort, linkage
