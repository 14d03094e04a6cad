"""Answer sheets: a model's results on one benchmark as a line of text, a character a question."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

_RIGHT, _WRONG, _PARTLY, _UNANSWERED = b"10~-"


@dataclass(frozen=True)
class Sheets:
    """All models' results on one benchmark."""

    models: pl.Series
    questions: pl.DataFrame  # item_id, subject and more; sorted by item_id
    scores: np.ndarray  # models × questions; NaN where unanswered

    @classmethod
    def read(cls, sheets: pl.DataFrame, questions: pl.DataFrame) -> Self:
        """From one benchmark's rows of fct_answer_sheets."""
        sheets = sheets.sort("model")
        marks = np.frombuffer("".join(sheets["marks"]).encode(), dtype=np.uint8)
        scores = np.where(marks == _UNANSWERED, np.float32("nan"), marks == _RIGHT)
        scores[marks == _PARTLY] = sheets["partial_scores"].explode().drop_nulls().to_numpy()
        shape = len(sheets), len(questions)
        return cls(sheets["model"], questions.sort("item_id"), scores.reshape(shape))

    def written(self) -> pl.DataFrame:
        marks = np.full(self.scores.shape, _PARTLY, dtype=np.uint8)
        marks[self.scores == 1], marks[self.scores == 0] = _RIGHT, _WRONG
        marks[np.isnan(self.scores)] = _UNANSWERED
        partial = [row[kinds == _PARTLY] for row, kinds in zip(self.scores, marks, strict=True)]
        return pl.DataFrame(
            {
                "model": self.models,
                "n_answered": (marks != _UNANSWERED).sum(axis=1),
                "marks": [row.tobytes().decode() for row in marks],
                "partial_scores": pl.Series(partial, dtype=pl.List(pl.Float32)),
            }
        )

    @property
    def subjects(self) -> np.ndarray | None:
        """Each question's subject as 0, 1, ...; None unless there are several."""
        codes = self.questions["subject"].fill_null("").rank("dense").to_numpy().astype(np.intp) - 1
        return codes if codes.any() else None

    def whole_runs(self, min_coverage: float) -> np.ndarray:
        """Marks the models that answered nearly as many questions as any did."""
        answered = np.isfinite(self.scores).sum(axis=1)
        return answered >= min_coverage * answered.max()
