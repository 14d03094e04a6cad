import altair as alt
import polars as pl
import pytest

import benchlens
from benchlens.errors import UsageError
from benchlens.notebook import CHARTS
from benchlens_cli.app import chart_app
from browser import opened, wait_until_drawn


@pytest.fixture
def lens(built):
    return benchlens.open(built.root)


def test_the_findings_come_first_and_the_controls_work(lens, tmp_path):
    lens.report(tmp_path / "report.html")
    (leader,) = lens.sql(
        "select study, model from fct_leaderboard where cohort = 'all' and rank = 1",
        "opencompass-2024",
    )["model"]
    with opened(tmp_path / "report.html") as page:
        titles = page.locator("h2").all_inner_texts()
        assert titles[:4] == [
            "Findings",
            "What the benchmarks measure",
            "How cohorts differ",
            "Who leads",
        ]
        assert "Question audit" not in titles
        assert f"{leader} leads" in page.inner_text("#findings")
        assert page.locator("#findings .badge").count() == page.locator("#findings li").count() > 4

        page.select_option("#cohort", label="<10B (27)")
        wait_until_drawn(page)
        assert page.locator("#who-leads table:visible").first.locator("tbody tr").count() == 27
        heat_map = page.locator("[data-pairs]:visible")
        cell = heat_map.locator("path[aria-label*='GSM8K'][aria-label*='MATH']").first
        cell.click(force=True)
        points = heat_map.locator(".scatter .mark-symbol.role-mark path")
        points.first.wait_for()
        assert points.count() == 27
        assert "ρ = 0.93" in heat_map.locator("figcaption").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_a_study_of_questions_gets_the_audit_and_is_called_simulated(lens, tmp_path):
    lens.report(tmp_path / "report.html", "simulated")
    with opened(tmp_path / "report.html") as page:
        assert {"Question audit", "Suspect questions"} <= set(page.locator("h2").all_inner_texts())
        assert "Simulated" in page.inner_text("header")
        assert page.locator("#cohort").count() == 0


def test_marts_are_polars_frames(lens):
    assert lens.mart("fct_scores", "opencompass-2024").shape[0] == 922
    assert isinstance(lens.sql("could_be_first"), pl.DataFrame)
    with pytest.raises(UsageError, match="Did you mean 'fct_scores'"):
        lens.mart("fct_score")


@pytest.mark.parametrize("kind", CHARTS)
def test_every_chart_is_valid_altair_and_saves(lens, tmp_path, kind):
    names = {"scatter": ["MMLU", "BBH"], "standings": ["MMLU"], "predictions": ["IFEval"]}
    chart = lens.chart(kind, *names.get(kind, []))
    assert isinstance(chart, alt.TopLevelMixin)
    chart.to_dict(validate=True)
    lens.save(chart, tmp_path / "chart.svg")
    assert chart.title.text in (tmp_path / "chart.svg").read_text().replace("&apos;", "'")


def test_python_and_the_command_line_have_the_same_charts():
    commands = chart_app.registered_commands
    assert {command.name or command.callback.__name__ for command in commands} == set(CHARTS)
