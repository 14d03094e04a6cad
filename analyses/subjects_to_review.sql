-- Which subjects have the most suspect or repeated questions?
select
    questions.study,
    questions.benchmark,
    questions.subject,
    count(*) as n_questions,
    count(suspects.item_id) as n_suspect,
    count(questions.duplicate_group) as n_repeated
from {{ ref('fct_questions') }} as questions
left join {{ ref('fct_suspects') }} as suspects
    on
        questions.study = suspects.study
        and questions.benchmark = suspects.benchmark
        and questions.item_id = suspects.item_id
group by all
order by
    questions.study, -(n_suspect + n_repeated) / n_questions, questions.benchmark, questions.subject
