from typing import Any

import polars as pl

from benchlens.analysis.imports.quality import quality


def model(dbt: Any, session: Any) -> pl.DataFrame:
    return quality.table(
        "findings",
        benchmarks=dbt.ref("int_benchmarks"),
        scores=dbt.ref("int_scores"),
        questions=dbt.ref("int_questions"),
        responses=dbt.ref("int_responses"),
    )
