"""The dbt-duckdb plugin that profiles.yml names, so that bare `dbt build` is as safe as ours."""

import shutil
import sys
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from filelock import Timeout

from benchlens.errors import BenchlensError
from benchlens.workspace import corrections, store
from benchlens.workspace.layout import Workspace, settle, sql_text

# The oldest format, which the DuckDB 1.x clients inside BI tools can read.
STORAGE_VERSION = "v1.0.0"


class Plugin(BasePlugin):
    """Takes turns with other builds, starts clean, shows the raw store and offers publishing."""

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.workspace = Workspace.locate()
        self.lock = self.workspace.lock()
        try:
            self.lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another build or import in this workspace.", file=sys.stderr)
            self.lock.acquire()
        flags = get_flags()
        if flags.WHICH == "build" and not (flags.SELECT or flags.EXCLUDE or flags.SELECTOR):
            shutil.rmtree(self.workspace.provisional, ignore_errors=True)
            for file in self.workspace.derived.glob("build.duckdb*"):
                if file.is_file():
                    file.unlink()

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        def publish_marts() -> str:
            with conn.cursor() as cursor:
                publish(cursor, self.workspace)
            return str(self.workspace.warehouse)

        conn.create_function("benchlens_publish", publish_marts, side_effects=True)
        try:
            imports = store.Store(self.workspace).imports()
            store.attach(conn, imports)
            corrections.attach(conn, self.workspace, imports)
        except (BenchlensError, OSError, duckdb.Error) as error:
            # dbt would try again and bury the cause, so the first model to read imports reports it.
            store.attach(conn, [], failure=f"benchlens.errors.BenchlensError: {error}")
            corrections.attach(conn, None, [])


def publish(build: duckdb.DuckDBPyConnection, workspace: Workspace) -> None:
    """Copy the marts, with their comments, to a new file that then replaces the warehouse."""
    draft = workspace.derived / "publishing.duckdb"
    for leftover in workspace.derived.glob(f"{draft.name}*"):
        leftover.unlink()
    build.execute(f"attach {sql_text(draft)} as draft (storage_version '{STORAGE_VERSION}')")
    marts = build.execute(
        "select table_name, sql, comment from duckdb_tables() "
        "where database_name = 'build' and schema_name = 'main' order by table_name"
    ).fetchall()
    columns = build.execute(
        "select table_name, column_name, comment from duckdb_columns() "
        "where database_name = 'build' and schema_name = 'main' and comment is not null"
    ).fetchall()
    statements = ["use draft", "begin"]
    for mart, definition, comment in marts:
        statements += [
            definition,
            f'insert into "{mart}" from build.main."{mart}"',
            f'comment on table "{mart}" is {sql_text(comment or "")}',
        ]
    statements += [f'comment on column "{t}"."{c}" is {sql_text(text)}' for t, c, text in columns]
    build.execute(
        ";".join([*statements, "commit", "checkpoint draft", "use build", "detach draft"])
    )
    settle(draft, workspace.warehouse)
