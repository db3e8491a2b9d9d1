"""The class head in plain NumPy: float64, one gap at a time, no padding."""

import numpy as np

from tests.reference import Reference, log_softmax
from tfpronoun.layers.graph.ids import GAP


class HeadReference(Reference):
    def read(self, side, tokens):
        x = self.w[f"{side}_embedding/table"][tokens]
        forward = self.run_gru(f"head/{side}_encoder/forward", x)
        return np.hstack([forward, self.run_gru(f"head/{side}_encoder/backward", x[::-1])[::-1]])

    def project(self, name, found):
        total = sum(x @ self.w[f"head/{name}/{key}"] for key, x in found.items())
        return total + self.w[f"head/{name}/bias"]

    def look(self, name, found, states, place):
        before, after = self.w[f"head/{name}/slopes"]
        distances = [before * (place - k) if k < place else after * (k - place) for k in range(99)]
        scores = states @ self.project(f"{name}/query", found) / states.shape[1] ** 0.25
        return np.exp(log_softmax(scores - distances[: len(states)])) @ states

    def classify(self, source, context, target):
        """`[gaps, classes]`. Ids of the context from the source's size up are the target's."""
        size, places = len(self.w["source_embedding/table"]), self.placeholders(target)
        context = [] if self.variant == "baseline" else context
        earlier_source = [token for token in context if token < size]
        earlier_target = [token - size for token in context if token >= size]
        hidden = [GAP if k in places else token for k, token in enumerate(target)]
        sources = self.read("source", earlier_source + source)
        targets = self.read("target", earlier_target + hidden)
        rows = []
        for place in places:
            gap = len(earlier_target) + place
            pronoun = len(earlier_source) + place * len(source) / len(target)
            found = {"gap": targets[gap]}
            found["pronoun"] = self.look("pronoun", found, sources, pronoun)
            found |= {
                "target_noun": self.look("target_noun", found, targets, gap),
                "source_noun": self.look("source_noun", found, sources, pronoun),
            }
            top = {"hidden": np.tanh(self.project("hidden", found))}
            rows.append(log_softmax(self.project("logits", top)))
        return np.reshape(rows, (len(places), self.classes))
