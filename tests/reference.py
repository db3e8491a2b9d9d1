"""The paper's equations in plain NumPy: float64, one sentence at a time, no padding.

Written from the equations, not from the layers. It shares with them only the names of the weights,
the reserved ids and the GRU convention (reset after the product; update, reset, candidate).
"""

import itertools
from typing import NamedTuple

import numpy as np

from tfpronoun.layers.graph.ids import FIRST_CLASS, START_CLASSES, START_PLAIN


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def log_softmax(x):
    x = np.asarray(x) - np.max(x)
    return x - np.log(np.exp(x).sum())


def gru(fed, recurrent, state):
    """The next state, from the projected input and the projected state."""
    (xz, xr, xh), (sz, sr, sh) = np.split(fed, 3), np.split(recurrent, 3)
    update, reset = sigmoid(xz + sz), sigmoid(xr + sr)
    return update * state + (1 - update) * np.tanh(xh + reset * sh)


class Step(NamedTuple):
    state: np.ndarray
    logits: np.ndarray
    source_attention: np.ndarray
    context_attention: np.ndarray | None
    g1: np.ndarray | None
    g2: np.ndarray | None


class Reference:
    def __init__(self, variant, weights, classes):
        self.variant, self.classes = variant, classes
        self.w = {name: np.array(value, np.float64) for name, value in weights.items()}

    def dense(self, name, bias=True, **inputs):
        total = sum(x @ self.w[f"decoder/{name}/{key}"] for key, x in inputs.items())
        return total + self.w[f"decoder/{name}/bias"] if bias else total

    def run_gru(self, name, inputs):
        kernel, recurrent, bias = (
            self.w[f"{name}/cell/{key}"] for key in ("kernel", "recurrent_kernel", "bias")
        )
        states = [np.zeros(len(recurrent))]
        for x in inputs:
            states.append(gru(x @ kernel + bias[0], states[-1] @ recurrent + bias[1], states[-1]))
        return np.array(states[1:])

    def annotate(self, encoder, tokens):
        x = self.w["source_embedding/table"][list(tokens)]
        forward = self.run_gru(f"{encoder}/forward", x)
        backward = self.run_gru(f"{encoder}/backward", x[::-1])[::-1]
        return np.concatenate([forward, backward], axis=1)

    def attend(self, name, annotations, **query):
        """Eq. 3-6."""
        keys = self.dense(f"{name}/key", bias=False, annotation=annotations)
        hidden = np.tanh(keys + self.dense(f"{name}/query", **query))
        alpha = np.exp(log_softmax(hidden @ self.w[f"decoder/{name}/vector"][:, 0]))
        return alpha, alpha @ annotations

    def step(self, h, hc, s, token):
        y = self.w["target_embedding/table"][token]
        alpha, c = self.attend("source_attention", h, previous=s, token=y)
        beta = g1 = g2 = None
        if self.variant != "baseline":
            beta, cc = self.attend("context_attention", hc, previous=s, token=y, source=c)
        if self.variant in ("dgcm", "ccm"):
            g1 = sigmoid(self.dense("variant/g1", token=y, source=c, previous=s))

        if self.variant == "baseline":  # Eq. 1.
            inputs = {"source": c}
        elif self.variant == "scm":  # Eq. 7.
            inputs = {"source": c, "context": cc}
        elif self.variant == "dgcm":  # Eq. 9.
            inputs = {"source": c, "context": g1 * cc}
        else:  # Eq. 11-13.
            hidden = np.tanh(self.dense("variant/w12", bias=False, source=c, gated=g1 * cc))
            inputs = {"source": self.dense("variant/w3", bias=False, hidden=hidden)}
        s = gru(self.dense("fed", token=y, **inputs), self.dense("recurrent", previous=s), s)

        if self.variant == "dgcm":  # Eq. 10. The other readouts get what the state update got.
            g2 = sigmoid(self.dense("variant/g2", token=y, source=c, state=s))
            inputs = {"source": c, "context": g2 * cc}
        hidden = np.tanh(self.dense("hidden", token=y, state=s, **inputs))
        table = self.w.get("output_embedding/table", self.w["target_embedding/table"])
        return Step(s, table @ hidden + self.w["output_bias"], alpha, beta, g1, g2)

    def steps(self, source, context, target, plain=False):
        """One step for each target token: the step that predicts it."""
        h = self.annotate("source_encoder", source)
        hc = None if self.variant == "baseline" else self.annotate("context_encoder", context)
        state, steps = np.tanh(self.dense("initial", source=h.mean(axis=0))), []
        for token in [START_PLAIN if plain else START_CLASSES, *target[:-1]]:
            steps.append(self.step(h, hc, state, token))
            state = steps[-1].state
        return steps

    def token_scores(self, source, context, target, plain=False):
        """The log-probability of each target token."""
        steps = self.steps(source, context, target, plain)
        return np.array([log_softmax(s.logits)[t] for s, t in zip(steps, target, strict=True)])

    def placeholders(self, target):
        return [i for i, token in enumerate(target) if 0 <= token - FIRST_CLASS < self.classes]

    def fill(self, target, assignment):
        """`target` with these classes at its first placeholders."""
        filled = list(target)
        for place, choice in zip(self.placeholders(target), assignment, strict=False):
            filled[place] = FIRST_CLASS + choice
        return filled

    def score(self, source, context, target, assignment, stop=None):
        """The log-probability of the filled target, or of its tokens before `stop`."""
        return self.token_scores(source, context, self.fill(target, assignment)[:stop]).sum()

    def best_of_all(self, source, context, target):
        every = itertools.product(range(self.classes), repeat=len(self.placeholders(target)))
        return max(every, key=lambda assignment: self.score(source, context, target, assignment))

    def best_of_beam(self, source, context, target, width, prune_early=False):
        """Prunes just before the next branching. `prune_early` is the wrong way: just after one."""
        places, beam = self.placeholders(target), [()]
        if not places:
            return ()
        stops = [place + 1 for place in places[:-1]] if prune_early else places[1:]
        for stop in [*stops, len(target)]:
            grown = [(*kept, choice) for kept in beam for choice in range(self.classes)]
            scores = {each: self.score(source, context, target, each, stop) for each in grown}
            beam = sorted(grown, key=scores.get, reverse=True)[:width]
        return beam[0]

    def class_scores(self, source, context, target, best):
        """Log-probabilities `[placeholders, classes]`, with the others held at `best`."""
        scores = np.zeros((len(best), self.classes))
        for i, choice in np.ndindex(scores.shape):
            assignment = (*best[:i], choice, *best[i + 1 :])
            scores[i, choice] = self.score(source, context, target, assignment)
        return np.reshape([log_softmax(row) for row in scores], scores.shape)
