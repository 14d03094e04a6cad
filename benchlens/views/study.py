"""What every view needs to know of a study."""

from benchlens.workspace.warehouse import Warehouse


def source_text(warehouse: Warehouse, study: str) -> str:
    """The study's name, with its credit and limits if it has any."""
    (about,) = warehouse.rows("from dim_studies where study = ?", study)
    return " ".join(filter(None, [f"Study {study}.", about["credit"], about["limits"]]))


def counted_benchmarks(warehouse: Warehouse, study: str) -> list[str]:
    """The benchmarks that have scores, less the parts of a total."""
    query = "select benchmark from dim_benchmarks where study = ? and is_counted and n_models > 0"
    return warehouse.column(f"{query} order by 1", study)


def lower_is_better(warehouse: Warehouse, study: str) -> list[str]:
    query = "select benchmark from dim_benchmarks where study = ? and not higher_is_better"
    return warehouse.column(query, study)
