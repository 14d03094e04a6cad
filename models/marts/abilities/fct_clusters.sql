select * from {{ ref('int_clusters') }}
order by study, cohort, linkage, cluster, position, benchmark
