"""Print docs/marts.md from a built warehouse, whose comments are the dbt descriptions."""

from benchlens.workspace.layout import Workspace
from benchlens.workspace.warehouse import Warehouse

INTRODUCTION = """\
# The marts

`make docs` writes this page from the dbt descriptions, which the warehouse also stores as comments.
`benchlens dbt docs generate`, then `benchlens dbt docs serve`, shows them with the whole lineage.

The marts form a star. Every one has `study`; join a fact to a dimension on `study` and the column
that names the arrow. Columns such as `benchmark_a` and `benchmark_b` join in the same way.
"""
DIMENSIONS = {"cohort": "dim_cohorts", "model": "dim_models", "benchmark": "dim_benchmarks"}


def page(warehouse: Warehouse) -> str:
    marts = warehouse.rows(
        """
        select table_name, tables.comment,
            list([column_name, lower(data_type), columns.comment] order by column_index)
        from duckdb_tables() as tables
        join duckdb_columns() as columns using (database_oid, table_name)
        group by all order by 1
        """
    ).values
    facts: dict[tuple[str, ...], list[str]] = {}
    reference = []
    for mart, description, columns in marts:
        names = {name.removesuffix("_a") for name, _, _ in columns}
        if mart.startswith("fct_"):
            facts.setdefault(tuple(key for key in DIMENSIONS if key in names), []).append(mart)
        reference += [
            f"\n## {mart}\n\n{description}\n",
            "| Column | Type | Meaning |\n|---|---|---|",
        ]
        reference += ["| `{}` | {} | {} |".format(*map(_cell, column)) for column in columns]

    diagram = [f"    {dimension} -- study --> dim_studies" for dimension in DIMENSIONS.values()]
    for number, (keys, members) in enumerate(sorted(facts.items())):
        diagram.append(f'    facts{number}["{"<br>".join(members)}"]')
        diagram += [f"    facts{number} -- {key} --> {DIMENSIONS[key]}" for key in keys]
        if not keys:
            diagram.append(f"    facts{number} -- study --> dim_studies")
    return "\n".join([INTRODUCTION, "```mermaid\nflowchart LR", *diagram, "```", *reference, ""])


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("<", "\\<")


if __name__ == "__main__":
    print(page(Warehouse(Workspace.locate())), end="")
