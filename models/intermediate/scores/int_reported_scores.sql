-- One score for each model and benchmark, as reported: it may still be NaN or infinite.
select
    study,
    model,
    benchmark,
    score,
    source
from {{ ref('stg_published_scores') }}
