from typing import Any

import polars as pl

from benchlens.analysis.decisions.suspects import question_suspects


def model(dbt: Any, session: Any) -> pl.DataFrame:
    return question_suspects.table(
        "sheets", questions=dbt.ref("int_questions"), responses=dbt.ref("int_responses")
    )
