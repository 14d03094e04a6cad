with sizes as (
    select
        study,
        count(distinct model) as n_models,
        count(distinct benchmark) as n_benchmarks,
        count(*) as n_scores
    from {{ ref('int_scores') }}
    group by all
)

select
    sizes.*,
    published.credit,
    published.limits,
    published.study is not null as is_built_in
from sizes
left join {{ ref('published_studies') }} as published on sizes.study = published.study
order by sizes.study
