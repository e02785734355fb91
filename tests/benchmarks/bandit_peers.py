"""The same bandits as their own users would write them in JAX and in Numba. Each returns final regrets.

Like ours, they draw each tie afresh.
`kind` is "bernoulli", "gaussian", "random" (Gaussian, with means drawn for each run) or "changing" (Bernoulli,
with the means mirrored halfway).
"""

import functools
import math

import jax
import jax.numpy as jnp
import numba
import numpy as np
from jax.scipy.special import xlogy

BISECTIONS = 16


def with_variance(mean, n, t, c):
    """A user's own index."""
    return mean + c * math.sqrt((mean * (1 - mean) + 1 / n) * math.log(t) / n)


@functools.partial(jax.jit, static_argnames=("policy", "kind", "horizon", "runs"))
def jax_scan(key, means, parameter, *, policy, kind, horizon, runs):
    """float32, vmapped over runs. The noise is drawn beforehand, which is faster than a key a step."""
    arms, gaussian = len(means), kind in ("gaussian", "random")

    def best_of(scores, lot):
        tied = jnp.cumsum(scores == scores.max())
        return jnp.argmax(tied > lot * tied[-1])

    def choose(mean, n, t, coin, key):
        if policy == "ucb":
            return best_of(mean + parameter * jnp.sqrt(jnp.log(t) / n), coin)
        if policy == "index":
            return best_of(mean + parameter * jnp.sqrt((mean * (1 - mean) + 1 / n) * jnp.log(t) / n), coin)
        if policy == "epsilon":
            at_random = jnp.minimum((coin / parameter * arms).astype(int), arms - 1)
            return jnp.where(coin < parameter, at_random, best_of(mean, (coin - parameter) / (1 - parameter)))
        if policy == "thompson":
            return jnp.argmax(jax.random.beta(jax.random.fold_in(key, t), 1 + mean * n, 1 + n - mean * n))
        low, high = mean, jnp.ones(arms)
        for _ in range(BISECTIONS):
            q = (low + high) / 2
            inside = n * (xlogy(mean, mean / q) + xlogy(1 - mean, (1 - mean) / (1 - q))) <= jnp.log(t)
            low, high = jnp.where(inside, q, low), jnp.where(inside, high, q)
        return best_of(low, coin)

    def one_run(key):
        means_key, luck_key, coin_key, key = jax.random.split(key, 4)
        truth = jax.random.normal(means_key, (arms,)) if kind == "random" else means
        lucks = (jax.random.normal if gaussian else jax.random.uniform)(luck_key, (horizon,))
        coins = jax.random.uniform(coin_key, (horizon,))

        def pay(truth, luck):
            return truth + luck if gaussian else (luck < truth).astype(jnp.float32)

        def step(truth, state, inputs):
            (totals, n), (t, luck, coin) = state, inputs
            pulled = jnp.arange(arms) == choose(totals / n, n, t, coin, key)
            return (totals + pulled * pay(truth, luck), n + pulled), None

        def play(truth, state, start, end):
            later = jnp.arange(start + 1, end + 1), lucks[start:end], coins[start:end]
            return jax.lax.scan(functools.partial(step, truth), state, later)[0]

        half = horizon // 2 if kind == "changing" else horizon
        state = play(truth, (pay(truth, lucks[:arms]), jnp.ones(arms)), arms, half)
        regret = state[1] @ (truth.max() - truth)
        if kind == "changing":
            after = truth.max() + truth.min() - truth
            regret += (play(after, state, half, horizon)[1] - state[1]) @ (after.max() - after)
        return regret

    return jax.vmap(one_run)(jax.random.split(key, runs))


def with_jax(means, parameter, **shape):
    return np.asarray(jax_scan(jax.random.key(0), jnp.asarray(means, jnp.float32), parameter, **shape))


@numba.njit
def upper_bound(p, budget):
    low, high = p, 1.0
    for _ in range(BISECTIONS):
        q = (low + high) / 2
        wins = p * math.log(p / q) if p > 0 else 0.0
        losses = (1 - p) * math.log((1 - p) / (1 - q)) if p < 1 else 0.0
        low, high = (q, high) if wins + losses <= budget else (low, q)
    return low


@functools.cache
def scalar_loop(policy, kind):
    """A plain loop for one policy, with the runs shared among the cores."""
    # Constants, so that the other policies' branches are compiled away.
    is_epsilon, is_ucb, is_thompson, is_klucb = (policy == p for p in ("epsilon", "ucb", "thompson", "klucb"))
    is_index, index = policy == "index", numba.njit(with_variance, error_model="numpy")
    gaussian, is_random, is_changing = kind in ("gaussian", "random"), kind == "random", kind == "changing"

    @numba.njit(error_model="numpy")
    def one_run(means, parameter, horizon):
        arms = len(means)
        truth, lost = np.random.randn(arms) if is_random else means.copy(), 0.0
        state = np.zeros((5, arms + 16))  # padded, so that the cores share no cache line
        mean, totals, n, width, tied = state[0], state[1], state[2], state[3], state[4]
        for t in range(1, horizon + 1):
            if is_changing and t == horizon // 2 + 1:
                lost = (n[:arms] * (truth.max() - truth)).sum()
                truth = truth.max() + truth.min() - truth
                lost -= (n[:arms] * (truth.max() - truth)).sum()
            if t <= arms:
                arm = t - 1
            elif is_epsilon and np.random.random() < parameter:
                arm = np.random.randint(arms)
            else:
                ties, best, clock = 0, -np.inf, math.log(t) if is_ucb or is_klucb else 0.0
                for a in range(arms):
                    if is_ucb:
                        score = mean[a] + math.sqrt(clock) * width[a]
                    elif is_index:
                        score = index(mean[a], n[a], t, parameter)
                    elif is_thompson:
                        score = np.random.beta(1 + totals[a], 1 + n[a] - totals[a])
                    elif is_klucb:
                        score = upper_bound(mean[a], clock / n[a])
                    else:
                        score = mean[a]
                    if score >= best:
                        ties = ties + 1 if score == best else 1
                        tied[ties - 1], best = a, score
                arm = int(tied[np.random.randint(ties) if ties > 1 else 0])
            totals[arm] += truth[arm] + np.random.randn() if gaussian else np.random.random() < truth[arm]
            n[arm] += 1
            mean[arm] = totals[arm] / n[arm]
            if is_ucb:
                width[arm] = parameter / math.sqrt(n[arm])
        return lost + (n[:arms] * (truth.max() - truth)).sum()

    @numba.njit(parallel=True)
    def loop(means, parameter, horizon, runs):
        regrets = np.empty(runs)
        for run in numba.prange(runs):
            regrets[run] = one_run(means, parameter, horizon)
        return regrets

    return loop


def with_numba(means, parameter, *, policy, kind, horizon, runs):
    return scalar_loop(policy, kind)(np.array(means), parameter, horizon, runs)
