"""One benchmark's responses as a dense array."""

import duckdb
import numpy as np
import polars as pl


def response_matrix(
    responses: duckdb.DuckDBPyRelation, benchmark: str, item_ids: pl.Series
) -> tuple[pl.Series, np.ndarray]:
    """The models in order of name, and their float32 scores on `item_ids`; NaN is unanswered.

    The rows are streamed, so that only the array is ever whole in memory.
    """
    rows = responses.filter(
        duckdb.ColumnExpression("benchmark") == duckdb.ConstantExpression(benchmark)
    )
    models = rows.project("model").distinct().pl()["model"].sort()
    scores = np.full((len(models), len(item_ids)), np.nan, np.float32)
    names = {"model": pl.Enum(models), "item_id": pl.Enum(item_ids)}
    for batch in rows.project("model, item_id, score").to_arrow_reader():
        cells = pl.DataFrame(batch)
        at = tuple(cells[name].cast(kind).to_physical().to_numpy() for name, kind in names.items())
        scores[at] = cells["score"].to_numpy()
    return models, scores
