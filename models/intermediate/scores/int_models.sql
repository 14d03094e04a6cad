select
    study,
    model,
    params_b,
    family,
    family_source,
    model_type,
    model_type_source
from {{ ref('published_models') }}
