-- Which missing scores of the ten best models are the hardest to guess?
select
    predictions.study,
    predictions.model,
    predictions.benchmark,
    predictions.predicted as estimate,
    predictions.low,
    predictions.high
from {{ ref('fct_predictions') }} as predictions
inner join {{ ref('fct_leaderboard') }} as board
    on predictions.study = board.study and predictions.model = board.model
inner join {{ ref('dim_benchmarks') }} as benchmarks
    on predictions.study = benchmarks.study and predictions.benchmark = benchmarks.benchmark
-- Widths can only be compared on one scale.
where
    board.cohort = 'all'
    and board.rank <= 10
    and benchmarks.is_share
    and predictions.predicted is not null
order by
    predictions.study, predictions.low - predictions.high, predictions.model, predictions.benchmark
