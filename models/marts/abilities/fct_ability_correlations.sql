select * from {{ ref('int_ability_correlations') }}
union all
select * replace (name_b as name_a, name_a as name_b)
from {{ ref('int_ability_correlations') }}
order by study, cohort, level, name_a, name_b
