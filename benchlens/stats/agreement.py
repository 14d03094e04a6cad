"""Groups of models whose right and wrong answers go together."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

MIN_OF_EACH = 10  # right answers, and wrong ones, below which a model's pattern says nothing
CLOSE = 0.1  # models that correlate this much on average are surely of one group


def answer_groups(scores: NDArray[np.floating], unrelated: float) -> NDArray[np.int64]:
    """A group for each row of a models × questions array: 0 for the largest, -1 if it cannot tell.

    All models find the same questions hard, so their scores correlate unless the questions of
    some were misnumbered. Two groups are apart if their summed scores correlate less than
    `unrelated`, or than chance allows at this number of questions.
    """
    groups = np.full(len(scores), -1)
    is_telling = np.minimum(np.nansum(scores, axis=1), np.nansum(1 - scores, axis=1)) >= MIN_OF_EACH
    if is_telling.sum() < 3:
        return groups
    own = scores[is_telling]
    unit = _unit(np.nan_to_num(own - np.nanmean(own, axis=1, keepdims=True)))
    noise = 1 / np.sqrt(scores.shape[1])
    cut = max(unrelated, 3 * noise)

    pairs = unit @ unit.T
    np.fill_diagonal(pairs, 0)
    distances = squareform(1 - pairs, checks=False).clip(0)
    close = fcluster(linkage(distances, "average"), 1 - max(CLOSE, cut), "distance") - 1
    sums = np.zeros((close.max() + 1, unit.shape[1]), unit.dtype)
    np.add.at(sums, close, unit)
    profiles = _unit(sums)
    linked = profiles @ profiles.T > cut
    # A model that mostly guesses agrees with no group as a whole, but may with one of its members.
    joins = (np.bincount(close)[close] == 1) & (pairs.max(axis=1) > max(unrelated, 4 * noise))
    linked[close[joins], close[pairs.argmax(axis=1)[joins]]] = True
    found = connected_components(linked, directed=False)[1][close]
    by_size = np.argsort(np.argsort(-np.bincount(found), kind="stable"))
    found = by_size[found]

    # Only where the largest group agrees well beyond chance would a member have been seen to.
    main = unit[found == 0]
    with_rest = (main * _unit(main.sum(axis=0) - main)).sum(axis=1)
    if np.median(with_rest) > 2 * cut:
        # A model with few answers has a weaker correlation with any group, its own included.
        answered = np.mean(~np.isnan(own), axis=1)
        groups[is_telling] = np.where(np.median(with_rest) * np.sqrt(answered) > 2 * cut, found, -1)
    return groups


def _unit(rows: NDArray[np.floating]) -> NDArray[np.floating]:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
