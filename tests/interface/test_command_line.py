import csv
import io
import os
import subprocess
import sys

import pytest
import typer
from rich.cells import cell_len

from benchlens_cli.app import app
from tools import BENCHLENS


def commands(group=None, path=()):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        yield (*path, name), command
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))


@pytest.fixture
def cli(cli, built, monkeypatch):
    monkeypatch.setenv("BENCHLENS_WORKSPACE", str(built.root))
    return cli


def test_every_command_has_help_and_an_example(cli):
    for path, command in commands():
        assert command.help, path
        assert f"Example: benchlens {' '.join(path)}" in " ".join(cli(*path, "--help").out.split())


def test_a_short_option_means_the_same_everywhere():
    meanings = {}
    for _, command in commands():
        for option in command.params:
            for short in (name for name in option.opts if len(name) == 2 and name[0] == "-"):
                meanings.setdefault(short, set()).add(option.opts[0])
    assert all(len(names) == 1 for names in meanings.values()), meanings
    assert meanings["-s"] == {"--study"}


READERS = [
    "studies",
    "leaderboard",
    "correlations",
    "correlations --adjusted",
    "clusters",
    "abilities",
    "abilities --pairs",
    "cohorts",
    "cohorts --abilities",
    "cohorts --list",
    "audit",
    "topics",
    "duplicates",
    "suspects",
    "predict",
    "sql --list",
]


@pytest.mark.parametrize("command", READERS)
def test_a_table_fits_80_columns_and_csv_and_json_agree(cli, command):
    table = cli(*command.split())
    assert table.code == 0, table.err
    assert max(map(cell_len, table.out.splitlines())) <= 80
    assert "\x1b" not in table.out + table.err
    objects = cli(*command.split(), "--format", "json").json()
    lines = list(csv.DictReader(io.StringIO(cli(*command.split(), "-f", "CSV").out)))
    assert len(objects) == len(lines) > 0
    assert list(objects[0]) == list(lines[0])
    assert cli(*command.split(), "-f", "markdown").out.startswith("| ")


@pytest.mark.parametrize("command", ["chart heatmap", "report", "export fct_scores -f csv"])
def test_a_folder_is_refused_where_a_file_is_written(cli, tmp_path, command):
    (folder := tmp_path / "out.html").mkdir()
    assert cli(*command.split(), "-o", folder).code == 2


def test_a_long_table_says_that_it_is_cut_and_csv_is_not(cli):
    table = cli("predict", "-s", "opencompass-2023")
    assert len(table.out.splitlines()) == 2 + 1000
    assert "first 1,000 rows" in table.err
    assert len(cli("predict", "-s", "opencompass-2023", "-f", "json").json()) == 76 * 46 - 1231


def test_correlations_lists_each_pair_once(cli):
    rows = cli("correlations", "-c", "<10b", "-f", "json").json()
    assert len(rows) == 18 * 17 / 2
    (pair,) = (r for r in rows if (r["benchmark_a"], r["benchmark_b"]) == ("GSM8K", "MATH"))
    assert (pair["n_models"], round(pair["spearman"], 3)) == (27, 0.932)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("clusters -s opencompas-2023", 2, "Did you mean 'opencompass-2023'"),
        ("clusters -c 10B", 2, "Did you mean"),
        ("clusters --linkage wart", 2, "Did you mean 'ward'"),
        ("correlations -b GSM8", 2, "Did you mean 'GSM8K'"),
        ("leaderboard -a codng", 2, "Did you mean 'Coding'"),
        ("leaderbord", 2, "leaderboard"),
        ("chart scatter MMLU mmlu -o x.png", 2, "two different"),
        ("chart heatmap -o x.jpg", 2, ".png"),
        ("chart dendrogram -s opencompass-2023 -c <10B -o /dev/null/x.png", 1, "/dev/null"),
        ("studies -w nowhere", 1, "benchlens build"),
        ("sql fct_score", 2, "Did you mean 'fct_scores'"),
        ("sql missing.sql", 1, "missing.sql"),
        ("export fct_scores -o x.txt", 2, "parquet"),
    ],
)
def test_a_mistake_gets_a_message(cli, arguments, code, message):
    result = cli(*arguments.split())
    assert (result.code, result.out) == (code, "")
    assert message in result.err


@pytest.mark.parametrize(
    "query",
    [
        "drop table fct_scores",
        "select 1; delete from fct_scores",
        "copy fct_scores to '{}'",
        "attach '{}' as other",
        "set enable_external_access = true; copy fct_scores to '{}'",
    ],
)
def test_sql_only_reads(cli, tmp_path, query):
    assert cli("sql", query.format(tmp_path / "out")).code == 1
    assert not (tmp_path / "out").exists()
    assert cli("sql", "select count(*) > 0 as kept from fct_scores", "-f", "json").json()[0]["kept"]


def test_sql_takes_a_file_or_stdin_and_json_stays_valid(cli, tmp_path):
    query = "select 'NaN'::double as a, 1.50 as a, date '2024-01-02' as d, [1] as l;\r\n-- end\r\n"
    (tmp_path / "q.sql").write_text(query, encoding="utf-8-sig")
    expected = [{"a": None, "a_1": 1.5, "d": "2024-01-02", "l": [1]}]
    assert cli("sql", tmp_path / "q.sql", "-f", "json").json() == expected
    piped = subprocess.check_output([BENCHLENS, "sql", "-f", "csv"], input=query, text=True)
    assert piped.splitlines()[0] == "a,a_1,d,l"


@pytest.mark.parametrize("format", ["csv", "table"])
def test_an_endless_result_streams_and_a_closed_pipe_is_quiet(cli, format):
    arguments = [BENCHLENS, "sql", "from range(1000000000000)", "-f", format]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"range"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_every_analysis_runs_by_name(cli):
    names = [row["analysis"] for row in cli("sql", "--list", "-f", "json").json()]
    assert len(names) >= 8
    for name in names:
        assert "study" in cli("sql", name, "-f", "json").json()[0], name


def test_reading_a_mart_imports_no_heavy_library(cli):
    script = (
        "import sys\nfrom benchlens_cli.main import run\n"
        "for command in sys.argv[1:]:\n"
        "    try: run(command.split())\n"
        "    except SystemExit as stop: assert not stop.code\n"
        "print(sorted({'altair', 'dbt', 'numpy', 'polars', 'scipy'} & set(sys.modules)))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *READERS, "build"], text=True)
    assert output.splitlines()[-1] == "[]"


def test_version_and_completion(cli):
    assert cli("--version").out.startswith("benchlens 0.")
    asking = {
        "_BENCHLENS_COMPLETE": "complete_bash",
        "COMP_WORDS": "benchlens lea",
        "COMP_CWORD": "1",
    }
    assert subprocess.check_output([BENCHLENS], env=os.environ | asking).split() == [b"leaderboard"]
