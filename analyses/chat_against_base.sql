-- What does chat tuning do to each benchmark, within the same family?
with by_family as (
    select
        scores.study,
        scores.benchmark,
        models.family,
        avg(scores.score) filter (where models.model_type = 'chat')
        - avg(scores.score) filter (where models.model_type = 'base') as change
    from {{ ref('fct_scores') }} as scores
    inner join {{ ref('dim_models') }} as models
        on scores.study = models.study and scores.model = models.model
    where models.family is not null
    group by all
)

select
    study,
    benchmark,
    count(*) as n_families,
    median(change) as median_change,
    count(*) filter (where change > 0) as n_higher
from by_family
where change is not null
group by all
order by study, benchmark
