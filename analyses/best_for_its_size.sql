-- Which models rank above every smaller model?
with sized as (
    select
        board.study,
        board.model,
        models.params_b,
        board.rank,
        board.rank_low,
        board.rank_high,
        board.coverage
    from {{ ref('fct_leaderboard') }} as board
    inner join {{ ref('dim_models') }} as models
        on board.study = models.study and board.model = models.model
    where board.cohort = 'all' and models.params_b is not null
)

select * from sized
qualify rank = min(rank) over (partition by study order by params_b)
order by study, params_b, model
