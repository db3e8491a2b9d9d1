"""From the links that `pairing` finds to pairs of passages."""

from collections.abc import Sequence

from tfpronoun.checking.formats import passage
from tfpronoun.checking.formats.bitext import Pair, Skip
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.pairing.content import SURE
from tfpronoun.checking.pairing.lattice import Link


def pair(link: Link, sources: Sequence[Passage], targets: Sequence[Passage]) -> Pair:
    """One that is not sure is only context."""
    source = passage.join(sources[n] for n in link.sources)
    target = passage.join(targets[n] for n in link.targets)
    if not target.text:
        return Pair(source, target, Skip.UNTRANSLATED, 0.0)
    if not source.text:
        return Pair(source, target, Skip.NO_SOURCE, 0.0)
    return Pair(source, target, Skip.DOUBTFUL if link.confidence < SURE else None, link.confidence)


def merged(links: Sequence[Link]) -> Link:
    """Neighbours as one link, which is as sure as the least sure of them."""
    return Link(
        range(links[0].sources.start, links[-1].sources.stop),
        range(links[0].targets.start, links[-1].targets.stop),
        min(link.confidence for link in links),
    )


def mostly_sure(links: Sequence[Link]) -> bool:
    """Otherwise the slips and offsets that they imply mean nothing."""
    sure = [link.confidence >= SURE for link in links if link.targets]
    return 2 * sum(sure) >= len(sure)
