-- Which correlations are mostly size and type, and fade once those are held equal?
select
    study,
    benchmark_a,
    benchmark_b,
    spearman,
    spearman_adjusted,
    n_models_adjusted
from {{ ref('fct_correlations') }}
where cohort = 'all' and benchmark_a < benchmark_b and spearman - spearman_adjusted >= 0.2
order by study, spearman_adjusted - spearman, benchmark_a, benchmark_b
