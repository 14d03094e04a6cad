with measured as (
    select
        study,
        benchmark,
        count(*) as n_models
    from {{ ref('int_scores') }}
    group by all
),

described as (
    select
        measured.*,
        taxonomy.ability,
        taxonomy.sub_ability,
        taxonomy.taxonomy_source,
        taxonomy.part_of,
        true as higher_is_better
    from measured
    left join {{ ref('stg_taxonomy') }} as taxonomy
        on {{ name_key('measured.benchmark') }} = taxonomy.name_key
)

select
    described.*,
    not exists (
        select 1
        from measured as totals
        where
            totals.study = described.study
            and {{ name_key('totals.benchmark') }} = {{ name_key('described.part_of') }}
    ) as is_counted
from described
