"""Panels: groups of reviewers who mostly review with each other, from the assignment alone."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..support import IntArray

# A review is paired with so many others of its paper at most, so that pairs grow as reviews do.
MOST_PARTNERS = 30
# A panel can be compared with the rest if it shares so many papers, or this share of its own.
ENOUGH_SHARED, ENOUGH_SHARE = 10, 0.1


def co_reviews(paper: IntArray, reviewer: IntArray, count: int) -> sparse.csr_array:
    """(reviewer, reviewer): the papers that two share, each weighing 1 / its number of reviews."""
    loads = np.bincount(paper)
    first, load = (np.cumsum(loads) - loads)[paper], loads[paper]
    reviewer = reviewer[np.lexsort((np.random.default_rng(0).random(len(paper)), paper))]
    partners = np.minimum(load - 1, MOST_PARTNERS // 2)
    rows = np.repeat(np.arange(len(paper)), partners)
    lag = np.arange(len(rows)) - (np.cumsum(partners) - partners)[rows] + 1
    others = first[rows] + (rows - first[rows] + lag) % load[rows]
    weight = (1 - 1 / load[rows]) / (2 * partners[rows])
    shared = sparse.csr_array((weight, (reviewer[rows], reviewer[others])), (count, count))
    return shared + shared.T


def panels_of(paper: IntArray, reviewer: IntArray, count: int) -> IntArray:
    """Each reviewer's community in that graph, by Leiden's method. `paper` is sorted."""
    from graspologic_native import leiden_csr

    graph = co_reviews(paper, reviewer, count)
    if not graph.nnz:
        return np.arange(count)
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data
    _, found = leiden_csr(*arrays, count, iterations=2, seed=1)
    labels = [found[each] for each in range(count)]
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return np.array([numbers[label] for label in labels], np.intp)


def islands_of(paper: IntArray, panel: IntArray) -> IntArray:
    """A label for each paper, shared by those whose panels can be compared. Both are (review,)."""
    reviews = sparse.csr_array((np.ones(len(paper)), (paper, panel)))
    home, has = reviews.argmax(axis=1).ravel(), reviews.sign()
    shared = has[has.sum(axis=1) > 1]
    enough = np.minimum(ENOUGH_SHARED, ENOUGH_SHARE * has.sum(axis=0))
    links = shared @ sparse.diags_array(1.0 * (shared.sum(axis=0) >= enough))
    links.eliminate_zeros()
    return connected_components(links.T @ links, directed=False)[1][home]
