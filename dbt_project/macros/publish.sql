{# Publish the marts if this run built every seed and model from all the data, and passed every test. #}
{% macro publish(results) %}
    {% if execute and flags.WHICH == 'build' %}
        {% set passed = results | selectattr('status', 'in', ['success', 'pass', 'warn', 'no-op'])
            | map(attribute='node.unique_id') | list %}
        {% set missing = graph.nodes.values()
            | selectattr('resource_type', 'in', ['seed', 'model', 'test'])
            | rejectattr('config.materialized', 'eq', 'ephemeral')
            | rejectattr('unique_id', 'in', passed) | list %}
        {% set is_cut_down = invocation_args_dict.get('empty') or invocation_args_dict.get('sample') %}
        {% if missing or is_cut_down or passed | length < results | length %}
            {{ log('Not published: only a whole, passing build replaces the warehouse.', info=true) }}
        {% else %}
            {{ log('Published ' ~ run_query('select benchlens_publish()')[0][0], info=true) }}
        {% endif %}
    {% endif %}
{% endmacro %}
