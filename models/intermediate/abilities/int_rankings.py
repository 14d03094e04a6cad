from typing import Any

import polars as pl

from benchlens.analysis.abilities.leaderboard import leaderboards


def model(dbt: Any, session: Any) -> pl.DataFrame:
    return leaderboards.table("rankings", scores=dbt.ref("int_cohort_scores"))
