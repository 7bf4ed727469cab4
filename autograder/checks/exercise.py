"""The vocabulary in which an exercise is described."""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

import clusterlab
from autograder.checks.compare import Compare, close

if TYPE_CHECKING:
    from autograder.checks.engine.evaluation import Trial

type Array = np.ndarray
type Rng = np.random.Generator
type Reference = SimpleNamespace  # what the instructor's notebook defines
type Arguments = tuple[Any, ...]
# For what a single call can't show, such as a distribution: makes its own calls and raises Wrong.
type Probe = Callable[["Trial"], None]
type Cases = Iterable[Arguments | Probe]
type Draw = Callable[[Rng, Reference], Cases]

# Every module of the students' package but those that only draw or cache, so a new one is covered.
HELPERS = tuple(
    f"clusterlab.{module.name}"
    for module in pkgutil.iter_modules(clusterlab.__path__)
    if module.name not in ("plots", "interactive_plots", "tree_plots", "cache", "provenance")
)
CLUSTERING_LIBRARIES = (
    "sklearn.cluster",
    "sklearn.mixture",
    "sklearn.decomposition",
    "sklearn.feature_extraction",
    "sklearn.metrics.cluster",
    "scipy.cluster",
    "hdbscan",
    "umap",
    *HELPERS,
)


@dataclass(frozen=True)
class Edge:
    """A special case that the statement names. `name` completes "It fails on ..."."""

    name: str
    draw: Draw
    blame: str | None = None  # the mistake that is proved by failing here and nowhere else


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong answer, called as `run(reference, *arguments)`. It must always terminate."""

    id: str
    explanation: str
    run: Callable[..., Any]
    section: str | None = None  # by default, the exercise's
    variants: Sequence[Callable[..., Any]] = ()  # other forms of it, whose results differ


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str
    _: KW_ONLY
    ordinary: Draw
    edges: Sequence[Edge] = ()
    examples: Sequence[Arguments] = ()  # public, small enough to work by hand, and never graded
    compare: Compare = close()
    mistakes: Sequence[Mistake] = ()
    section: str | None = None  # such as "book/02-kmeans.html#assignment-step"
    uses: Sequence[str] = ()  # graded functions that an answer may call; none may give it away
    forbidden: Sequence[str] = CLUSTERING_LIBRARIES
    keeps_arguments: bool = False  # the statement says so, and it counts as an edge case
    # Puts a result in a standard form before it is matched with a mistake's.
    canonical: Callable[[Any], Any] = lambda value: value
    # A counterexample in words, for a fault that only a probe shows. Must use public inputs.
    illustrate: Callable[[Trial], str] | None = None

    @cached_property
    def wrong_versions(self) -> list[Mistake]:
        """Each mistake, and each of its variants as a mistake of the same name."""
        return [replace(m, run=run) for m in self.mistakes for run in (m.run, *m.variants)]

    def mistake(self, identifier: str) -> Mistake:
        return {mistake.id: mistake for mistake in self.mistakes}[identifier]
