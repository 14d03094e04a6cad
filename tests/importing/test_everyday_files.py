"""Tables as people type them, where a misreading would give a plausible wrong number."""

import pytest


def shown(study):
    """A study's scores as one line, to compare with what a reader of the table would say."""
    return "; ".join(f"{m} {b} {score:g}" for (m, b), score in sorted(study.scores.items()))


@pytest.mark.parametrize(
    "files",
    [
        ["model,x,y\na,60,50\nb,0.61,52\nc,65,55\n"],
        ["model,x,y\na,60,50\nb,0.61,0.52\nc,4,5\nd,70,70\n"],
        ["model,x,y\na,60%,50%\nb,0.61,0.52\n"],
        ["model,benchmark,score\na,x,60\nb,x,0.61\nb,y,40\n"],
        ["model,x\na,60\n", "model,x,Elo,MT-Bench\nb,0.61,1200,8.1\n"],
    ],
)
def test_a_fraction_among_percentages_is_not_ranked_until_its_scale_is_given(files, write, load):
    paths = [write(f"{number}.csv", text) for number, text in enumerate(files)]
    study = load(study="s")
    assert ("b", "x") not in study.scores
    assert "--scale" in study.found("mixed_scales")[0].detail
    scores = load(paths[-1], study="s", scale="fraction").scores
    assert (scores["a", "x"], scores["b", "x"]) == (60, 61)


def test_a_correction_s_scale_leaves_percentages_alone(write, load):
    write("a.csv", "model,x\na,60\nb,0.61\n")
    assert shown(load(told=[{"benchmark": "x", "scale": "fraction"}])) == "a x 60; b x 61"


@pytest.mark.parametrize(
    "text",
    [
        "model,x,y\na,60,50\nb,0.5,30\nc,4,55\n",
        "model,x,y\na,60,50\nb,0.5,2\nc,65,55\n",
        "model,x,y\na,2.1,50\nb,0.5,30\nc,3.4,55\n",
    ],
)
def test_a_true_score_under_one_is_kept(text, write, load):
    assert load(write("a.csv", text)).scores["b", "x"] == 0.5


def test_a_later_import_corrects_a_score_whatever_date_it_gives(write, load):
    load(write("a.csv", "model,x,y\na,60,50\n"), study="s")
    study = load(write("b.csv", "model,date,x\na,2023-03-14,62\n"), study="s")
    assert shown(study) == "a x 62; a y 50"


def test_a_column_without_shots_is_not_the_one_with_shots_beside_it(write, load):
    study = load(write("a.csv", "model,MMLU,MMLU (0-shot)\na,60,50\n"))
    assert shown(study) == "a MMLU 60; a MMLU (0-shot) 50"
