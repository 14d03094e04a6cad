{# The columns identify a row: none is NULL, and no combination repeats. #}
{% test primary_key(model, columns) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    group by all
    having count(*) > 1 or {{ columns | join(' is null or ') }} is null
{% endtest %}

{# No row makes one of the conditions false. A condition that is NULL passes. #}
{% test holds(model, conditions) %}
    select *
    from {{ model }}
    where not (({{ conditions | join(') and (') }}))
{% endtest %}
