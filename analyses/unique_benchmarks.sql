-- Which benchmarks say something that no other does?
select
    study,
    benchmark_a as benchmark,
    benchmark_b as closest,
    spearman,
    n_models
from {{ ref('fct_correlations') }}
where cohort = 'all' and spearman is not null and not is_near_twin
qualify
    row_number() over (partition by study, benchmark_a order by spearman desc, benchmark_b asc) = 1
order by study, spearman, benchmark
