"""The vocabulary in which a recorded experiment is described."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import metrics

from autograder.checks.compare import Wrong, require
from autograder.checks.records.evidence import Evidence

SCORES: dict[str, Callable[..., float]] = {
    "V": metrics.v_measure_score,
    "ARI": metrics.adjusted_rand_score,
    "accuracy": metrics.accuracy_score,
}
# Labels that say less than this about the classes were not copied from them.
UNINFORMED = 0.1


class NotFromTheData(Wrong):
    """Costs the whole record, where any other fault costs one run's share."""


class Short(Wrong):
    """A sound run that earns only `share` of its marks."""

    def __init__(self, fault: str, share: float) -> None:
        super().__init__(fault, "below-target")
        self.share = share


@dataclass(frozen=True)
class Result:
    """One recorded run. Its checks raise Wrong with a clause for the student."""

    settings: Mapping[str, Any]
    labels: np.ndarray
    shape: tuple[int, ...]  # of the matrix that the student started from
    evidence: Evidence

    def score(self, name: str) -> float:
        """A score against the true classes, over all points, with noise as one more cluster."""
        return float(SCORES[name](self.evidence.classes, self.labels))

    @property
    def clusters(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))

    @property
    def coherence(self) -> float:
        """How far the splits inside each class follow the data: 0 by chance, 1 at most.

        It is the share of disagreements between classmates that go away when the two are near
        neighbours, rather than any two. Noise added to the true classes knows no neighbours.
        """
        classes, labels = self.evidence.classes, self.labels + 1
        starts, ends = self.evidence.links
        table = sparse.coo_array((np.ones(len(labels)), (classes, labels))).toarray()
        shares = table / table.sum(axis=1, keepdims=True)
        by_chance = np.mean(1 - (shares**2).sum(axis=1)[classes[starts]])
        return float(1 - np.mean(labels[starts] != labels[ends]) / by_chance) if by_chance else 0.0

    def settled(self, dimensions: int | None = None) -> float:
        """The share of points that one more step of k-means would leave where they are."""
        X = self.evidence.points[:, :dimensions]
        _, labels, sizes = np.unique(self.labels, return_inverse=True, return_counts=True)
        members = sparse.csr_array((np.ones(len(X)), (labels, np.arange(len(X)))))
        nearest = metrics.pairwise_distances_argmin(X, members @ X / sizes[:, None])
        return float(np.mean(nearest == labels))

    def has_clusters(self, k: int, fewest: int | None = None) -> None:
        """Requires k clusters, or from `fewest` to k, and no noise."""
        require(self.labels >= 0, "some points are labelled as noise", "cluster-count")
        fault = f"it has {self.clusters} clusters, not {k}"
        require((fewest or k) <= self.clusters <= k, fault, "cluster-count")

    def within(self, name: str, low: float, high: float, hint: str = "") -> None:
        """Requires a score from `low` to `high`. `hint` is a sentence on the usual cause."""
        if not low <= (score := self.score(name)) <= high:
            fault = f"its {name} is {score:.3f}, and correct runs give {low:g} to {high:g}"
            raise Wrong(f"{fault}. {hint}" if hint else fault, "outside-band")

    def reaches(self, name: str, shares: Mapping[float, float]) -> None:
        """Gives partial credit: `shares` maps a score to the share of the marks that it earns."""
        score = self.score(name)
        share = max((share for least, share in shares.items() if score >= least), default=0)
        if share < 1:
            raise Short(f"its {name} is {score:.3f}, and full marks need {max(shares):g}", share)

    def follows_neighbours(self, least: float) -> None:
        """Requires labels that follow the data, and not only the true classes.

        Call this first, so that copied classes are named as such whatever they score.
        """
        if self.coherence < least and self.score("V") >= UNINFORMED:
            raise NotFromTheData(
                "its labels follow the true classes but not the data. A real clustering goes "
                "wrong in patches, because near neighbours share a cluster; these labels split a "
                "class's near neighbours about as often as any two of its members "
                f"(coherence {self.coherence:.2f}, and real runs reach {least:g} or more)",
                "not-from-the-data",
            )

    def is_fixed_point(self, least: float, dimensions: int | None = None) -> None:
        """Requires a fixed point of k-means on the matrix, or on its top singular directions."""
        if (share := self.settled(dimensions)) < least:
            raise Wrong(
                f"it is not where k-means stops on these data: {1 - share:.1%} of the points are "
                "nearer to another cluster's mean than to their own",
                "not-a-fixed-point",
            )


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str
    _: KW_ONLY
    evidence: Evidence
    check: Callable[[Result], None]
    # Each has an equal share of the marks. Some run must have these settings, perhaps among
    # others, and every such run must pass `check`. Other runs are ignored.
    runs: Sequence[Mapping[str, Any]] = ({},)
    section: str | None = None
    tolerance: float = 0.05  # how far a rerun's V and ARI may differ, in an audit
    # By their settings: runs whose score can jump with rounding, which an audit doesn't compare.
    is_erratic: Callable[[Mapping[str, Any]], bool] = lambda _: False
