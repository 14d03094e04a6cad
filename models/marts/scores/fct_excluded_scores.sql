select
    study,
    model,
    benchmark,
    source,
    cast(score as varchar) as reported,
    if(isnan(score), 'not a number', 'infinite') as reason
from {{ ref('int_reported_scores') }}
where not isfinite(score)
order by study, model, benchmark
