{# Marts go in `main`; every other layer goes in a schema with the layer's own name. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}

{# What is left of a name without case and punctuation. HumanEval+ stays apart from HumanEval. #}
{% macro name_key(column) -%}
    regexp_replace(lower({{ column }}), '[^\pL\pN+]', '', 'g')
{%- endmacro %}
