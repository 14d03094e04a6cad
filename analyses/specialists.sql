-- Which models rank clearly higher or lower on one ability than overall?
with overall as (
    select
        *,
        count(rank) over (partition by study) as n_ranked
    from {{ ref('fct_leaderboard') }}
    where cohort = 'all'
),

abilities as (
    select
        *,
        count(rank) over (partition by study, ability) as n_ranked
    from {{ ref('fct_ability_leaderboard') }}
    where cohort = 'all'
)

select
    overall.study,
    overall.model,
    abilities.ability,
    overall.rank as overall_rank,
    abilities.rank as ability_rank
from overall
inner join abilities on overall.study = abilities.study and overall.model = abilities.model
-- Ranks can only be compared among the same models.
where
    overall.n_ranked = abilities.n_ranked
    and (abilities.rank_high < overall.rank_low or abilities.rank_low > overall.rank_high)
order by overall.study, abilities.rank - overall.rank, overall.model, abilities.ability
