with partial_runs as (
    select
        study,
        model,
        benchmark,
        score
    from {{ ref('int_reported_scores') }}
    where reason = 'partial run'
),

-- A run is compared question by question where it has responses, and else part by part.
results as (
    select
        study,
        model,
        benchmark,
        'questions' as compared_on,
        item_id as unit,
        score * 100 as score
    from {{ ref('int_responses') }}
    where (study, benchmark) in (select (p.study, p.benchmark) from partial_runs as p)
    union all
    select
        study,
        model,
        benchmark,
        'parts' as compared_on,
        part as unit,
        score
    from {{ ref('int_part_scores') }}
),

whole as (
    select
        results.study,
        results.benchmark,
        results.compared_on,
        results.unit,
        avg(results.score) as score
    from results
    semi join {{ ref('int_scores') }} using (study, model, benchmark)  -- noqa: ST07
    group by all
),

shared as (
    select
        study,
        results.model,
        benchmark,
        compared_on,
        count(*) as n_shared,
        round(avg(results.score), 8) as shared_score,
        round(avg(whole.score), 8) as others_shared_score
    from results
    semi join partial_runs using (study, model, benchmark)  -- noqa: ST07
    inner join whole using (study, benchmark, compared_on, unit)  -- noqa: ST07
    group by all
)

select
    partial_runs.*,
    shared.* exclude (study, model, benchmark)
from partial_runs
left join shared using (study, model, benchmark)  -- noqa: ST07
qualify row_number() over (partition by study, model, benchmark order by shared.n_shared desc) = 1
order by all
