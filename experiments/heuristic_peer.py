"""Run one peer on one instance: python heuristic_peer.py PEER INSTANCE.npz RESULT.npz

It needs only numpy and the peer, so it can run in an environment of its own. Each function builds
the peer's input and returns the call that is timed, so that building is not held against the peer.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Call = Callable[[], Any]


def leiden(n: int, pairs: Any, weights: Any, unlisted: float) -> Call:
    """CPM on signed weights, at resolution 0 or at the one that stands for unlisted pairs."""
    import igraph
    import leidenalg

    graph, shifted = igraph.Graph(n, pairs), (weights - unlisted).tolist()
    settings = {
        "weights": shifted,
        "resolution_parameter": -unlisted,
        "n_iterations": -1,
        "seed": 1,
    }
    model = leidenalg.CPMVertexPartition
    return lambda: leidenalg.find_partition(graph, model, **settings).membership


def bioimage(n: int, pairs: Any, weights: Any, unlisted: float) -> Call:
    """Greedy contraction, then Kernighan-Lin."""
    from bioimage_cpp.graph import UndirectedGraph, multicut

    pairs, weights = _written_out(n, pairs, weights, unlisted)
    objective = multicut.MulticutObjective(
        UndirectedGraph.from_edges(n, pairs.astype(np.uint64)), weights
    )
    steps = [multicut.GreedyAdditiveMulticut(), multicut.KernighanLinMulticut()]
    return lambda: multicut.ChainedMulticutSolvers(steps).optimize(objective)


def combo(n: int, pairs: Any, weights: Any, unlisted: float) -> Call:
    import pycombo

    table = _square(n, pairs, weights, unlisted)
    settings = {"treat_as_modularity": True, "random_seed": 1, "return_modularity": False}
    return lambda: list(pycombo.execute(table, **settings).values())


def scc(n: int, pairs: Any, weights: Any, unlisted: float) -> Call:
    from chszlablib import Decomposition

    graph = _chszlablib_graph(n, pairs, weights, unlisted)
    return lambda: Decomposition.correlation_clustering(graph, seed=1).assignment


def scc_evolutionary(n: int, pairs: Any, weights: Any, unlisted: float) -> Call:
    from chszlablib import Decomposition

    graph = _chszlablib_graph(n, pairs, weights, unlisted)
    return lambda: Decomposition.evolutionary_correlation_clustering(graph, 1, 2.0).assignment


def _square(n: int, pairs: Any, weights: Any, unlisted: float) -> Any:
    table = np.full((n, n), unlisted)
    table[pairs[:, 0], pairs[:, 1]] = table[pairs[:, 1], pairs[:, 0]] = weights
    np.fill_diagonal(table, 0)
    return table


def _written_out(n: int, pairs: Any, weights: Any, unlisted: float) -> tuple[Any, Any]:
    if not unlisted:
        return pairs[weights != 0], weights[weights != 0]
    table = np.triu(_square(n, pairs, weights, unlisted))
    return np.argwhere(table), table[table != 0]


def _chszlablib_graph(n: int, pairs: Any, weights: Any, unlisted: float) -> Any:
    from chszlablib import Graph

    pairs, weights = _written_out(n, pairs, weights, unlisted)
    tails, heads = np.concatenate([pairs, pairs[:, ::-1]]).T
    order = np.lexsort((heads, tails))
    starts = np.concatenate([[0], np.cumsum(np.bincount(tails, minlength=n))])
    return Graph.from_csr(starts, heads[order], None, np.tile(weights, 2)[order].astype(np.int64))


PEERS = {
    "leidenalg": leiden,
    "bioimage-cpp": bioimage,
    "pycombo": combo,
    "chszlablib": scc,
    "chszlablib, evolutionary": scc_evolutionary,
}

if __name__ == "__main__":
    peer, source, target = sys.argv[1:]
    given = np.load(source)
    call = PEERS[peer](int(given["n"]), given["pairs"], given["weights"], float(given["unlisted"]))
    began = time.perf_counter()
    labels = call()
    np.savez(target, seconds=time.perf_counter() - began, labels=labels)
