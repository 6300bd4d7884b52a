"""QuantEcon and mdpsolver at their best settings, to an error of 1e-6.

As for us, their time is for solving alone: their models are built, and their code is warm.
"""

from functools import partial

import mdpsolver
import numpy as np
from harness import Row, timed
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from logicagent.planning.tabular import solve

ERROR = 1e-6


def quantecon_times(mdp, gamma, settings, repeat):
    """A setting is "pi", or the sweeps in a round of modified policy iteration."""
    n, table = mdp.n_states, mdp.transition
    if table.nnz > len(mdp.state) * n / 4:  # its dense form is then the quicker
        peer = DiscreteDP(mdp.reward.reshape(n, -1), table.toarray().reshape(n, -1, n), gamma)
    else:
        peer = DiscreteDP(mdp.reward, csr_matrix(table.scipy), gamma, mdp.state, mdp.action)
    peer.solve("mpi", max_iter=1)
    for k in settings:
        if k == "pi":  # it never stops if two actions tie, so it keeps its own limit of rounds
            work = partial(peer.solve, "pi")
        else:
            work = partial(peer.solve, "mpi", k=k, epsilon=2 * ERROR, max_iter=10**4)
        seconds, found = timed(work, repeat)
        yield seconds, "QuantEcon (pi)" if k == "pi" else f"QuantEcon (k={k})", found.v


def mdpsolver_times(mdp, gamma):
    def by_state(flat):
        rows = [row.tolist() for row in np.split(flat, mdp.transition.indptr[1:-1])]
        return [rows[at : at + mdp.n_actions] for at in range(0, len(rows), mdp.n_actions)]

    model = {
        "rewards": mdp.reward.reshape(mdp.n_states, -1).tolist(),
        "tranMatProbs": by_state(mdp.transition.data),
        "tranMatColumns": by_state(mdp.transition.indices),
    }
    for update in ("standard", "gs"):
        peer = mdpsolver.model()
        peer.mdp(discount=gamma, **model)
        seconds, _ = timed(partial(peer.solve, "mpi", ERROR, update, parallel=False))
        yield seconds, f"mdpsolver ({update})", np.array(peer.getValueVector())


@threadpool_limits.wrap(1, "blas")  # for both, since a waiting thread would count as CPU time
def compare(work, mdp, gamma, target, settings, with_mdpsolver=False):
    """Our default method beside the quickest of the peers' runs that agree with it."""
    first, ours = timed(lambda: solve(mdp, gamma))
    repeat = 1 if ours.seconds > 0.3 else 3 if ours.seconds > 0.01 else 20
    seconds = min(first, timed(lambda: solve(mdp, gamma), repeat)[0])
    peers = list(quantecon_times(mdp, gamma, settings, 1 if seconds > 0.04 else repeat))
    peers += mdpsolver_times(mdp, gamma) if with_mdpsolver else []
    allowed = 2 * max(ERROR, 1e-10 * np.abs(ours.value).max())  # large values have fewer decimals
    assert ours.converged and ours.error_bound <= allowed
    right = [peer[:2] for peer in peers if np.abs(peer[2] - ours.value).max() <= allowed]
    peer_seconds, peer = min(right)
    return Row(f"{work}, γ = {gamma}", "API", seconds, peer, peer_seconds, target)
