{{ config(materialized='view') }}

select
    questions.study,
    questions.benchmark,
    questions.item_id,
    questions.category,
    questions.has_text,
    labels.topic,
    labels.concept_group
from {{ ref('int_audit_questions') }} as questions
left join {{ ref('int_question_labels') }} as labels
    on
        questions.study = labels.study
        and questions.benchmark = labels.benchmark
        and questions.item_id = labels.item_id
