select * from {{ ref('int_ability_changes') }}
order by study, cohort_a, cohort_b, level, name
