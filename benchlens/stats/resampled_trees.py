"""Trees of thousands of resamples at once, which a loop over SciPy's `linkage` is too slow for.

A pair can lose all its models in a resample. Its distance is then unknown, never a constant, and
two clusters are as far apart as their known distances say.
"""

import numpy as np

from benchlens.stats import LINKAGES
from benchlens.stats.jit import jit
from benchlens.stats.trees import Tree, cut_height, distance


def support(tree: Tree, linkage: str, resampled_rho: np.ndarray) -> np.ndarray:
    """For each merge, the share of resamples whose tree has a branch with the same leaves."""
    # A branch is known by the sum of its leaves' random marks; 64 bits make a clash negligible.
    marks = np.random.default_rng(0).integers(0, 2**64, len(tree.clusters), dtype=np.uint64)
    wanted = np.array([marks[leaves].sum() for leaves in tree.leaves()[len(marks) :]])
    branches, _ = _agglomerate(distance(resampled_rho), marks, LINKAGES.index(linkage), -1.0)
    found = np.sort(branches, axis=None)
    count = np.searchsorted(found, wanted, "right") - np.searchsorted(found, wanted, "left")
    return count / len(resampled_rho)


def flat_clusters(
    resampled_rho: np.ndarray, n_leaves: int, cut_rho: float, linkage: str = "average"
) -> np.ndarray:
    """Resamples × leaves: the clusters at the cut, each named by one of its leaves."""
    marks = np.zeros(n_leaves, dtype=np.uint64)
    return _agglomerate(
        distance(resampled_rho), marks, LINKAGES.index(linkage), cut_height(cut_rho)
    )[1]


@jit
def _agglomerate(
    distances: np.ndarray, marks: np.ndarray, method: int, cut: float
) -> tuple[np.ndarray, np.ndarray]:
    """The nearest-neighbour chain algorithm, once for each row of condensed distances."""
    n = len(marks)
    branches = np.empty((len(distances), n - 1), np.uint64)
    clusters = np.empty((len(distances), n), np.int64)
    between, chain = np.empty((n, n)), np.empty(n, np.int64)
    for resample in range(len(distances)):
        pair = 0
        for i in range(n):
            clusters[resample, i], between[i, i] = i, np.inf
            for j in range(i + 1, n):
                known = distances[resample, pair]
                between[i, j] = between[j, i] = np.inf if np.isnan(known) else known
                pair += 1
        mark, size, length = marks.copy(), np.ones(n), 0
        for step in range(n - 1):
            if length == 0:
                chain[0], length = np.argmax(size > 0), 1
            while True:
                a = chain[length - 1]
                b = chain[length - 2] if length > 1 else -1
                height = between[a, b] if length > 1 else np.inf
                for i in range(n):
                    if size[i] > 0 and i != a and (between[a, i] < height or b < 0):
                        b, height = i, between[a, i]
                if length > 1 and b == chain[length - 2]:
                    break
                chain[length] = b
                length += 1
            length -= 2
            a, b = min(a, b), max(a, b)
            for i in range(n):
                if size[i] > 0 and i != a and i != b:
                    between[b, i] = between[i, b] = _joined(
                        method, between[a, i], between[b, i], height, size[a], size[b], size[i]
                    )
                if height <= cut and clusters[resample, i] == a:
                    clusters[resample, i] = b
            size[b], size[a] = size[a] + size[b], 0
            mark[b] += mark[a]
            branches[resample, step] = mark[b]
    return branches, clusters


@jit
def _joined(
    method: int, to_a: float, to_b: float, height: float, a: float, b: float, other: float
) -> float:
    """Lance and Williams's distance from another cluster to the union of clusters of sizes a, b."""
    if method == 1 or np.isinf(to_a) or np.isinf(to_b):
        return min(to_a, to_b)
    if method == 0:
        return (a * to_a + b * to_b) / (a + b)
    if method == 2:
        return max(to_a, to_b)
    spread = (a + other) * to_a**2 + (b + other) * to_b**2 - other * height**2
    return np.sqrt(spread / (a + b + other))
