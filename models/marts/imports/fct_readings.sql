select
    study,
    model,
    benchmark,
    part,
    metric,
    shots,
    setting,
    version,
    status,
    value as score,
    score as written_score,
    stderr as written_stderr,
    n_questions,
    n_errors,
    question_set is not null as is_from_responses,
    written_model,
    coalesce(task, written_benchmark) as written_benchmark,
    strftime(make_timestamp(try_cast(run_at * 1e6 as bigint)), '%Y-%m-%d %H:%M:%S') as run_at,
    format,
    source,
    import_id
from {{ ref('int_readings') }}
order by all
