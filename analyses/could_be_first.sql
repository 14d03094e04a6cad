-- Who could be first, in each cohort?
select
    study,
    cohort,
    model,
    rank,
    rank_high,
    coverage
from {{ ref('fct_leaderboard') }}
where rank_low = 1
order by study, cohort, rank, model
