select
    scores.study,
    scores.model,
    scores.benchmark,
    scores.score,
    sources.source_url as source
from {{ ref('published_scores') }} as scores
left join {{ ref('published_sources') }} as sources on scores.source_id = sources.source_id
