-- A model whose size or type is unknown joins no cohort that asks for it.
with rules as (
    select * from {{ ref('default_cohorts') }}
)

select distinct
    models.study,
    rules.cohort,
    models.model
from {{ ref('int_models') }} as models
inner join rules
    on
        (rules.params_b_above is null or models.params_b > rules.params_b_above)
        and (rules.params_b_at_least is null or models.params_b >= rules.params_b_at_least)
        and (rules.params_b_at_most is null or models.params_b <= rules.params_b_at_most)
        and (rules.params_b_below is null or models.params_b < rules.params_b_below)
        and (rules.model_type is null or models.model_type = rules.model_type)
