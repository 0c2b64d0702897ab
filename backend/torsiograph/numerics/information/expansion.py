"""Mutual information between groups of dihedrals, expanded in pairs and triples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.information import triple_planes
from torsiograph.numerics.information.counting import information
from torsiograph.numerics.information.variables import JointVariables


@dataclass(frozen=True, eq=False)
class Expansion:
    """The terms between each variable of `left` and each of `right`, to third order.

    `left_triples` is inner pairs of `left` × members of `right`, and `right_triples` the reverse.
    Redundancy is positive, synergy negative.
    """

    left: JointVariables
    right: JointVariables
    pair_terms: Matrix
    left_triples: Matrix
    right_triples: Matrix

    @classmethod
    def of(cls, left: JointVariables, right: JointVariables) -> "Expansion":
        pairs, of_left, of_right = _joint_information(left, right)
        triples = _triple_terms(left, pairs, of_left), _triple_terms(right, pairs.T, of_right)
        return cls(left, right, pairs, *triples)

    @property
    def mi2(self) -> Matrix:
        return summed(self.pair_terms, self.left, self.right)

    @property
    def mi3(self) -> Matrix:
        left, right = self.left, self.right
        of_left = _by_variable(self.left_triples, left, right)
        return self.mi2 - of_left - _by_variable(self.right_triples, right, left).T


def pair_terms(left: JointVariables, right: JointVariables) -> Matrix:
    """Members of `left` × members of `right`."""
    return information(left.singles, right.singles)


def second_order(left: JointVariables, right: JointVariables) -> Matrix:
    return summed(pair_terms(left, right), left, right)


def third_order(left: JointVariables, right: JointVariables) -> Matrix:
    return Expansion.of(left, right).mi3


def summed(
    terms: NDArray[np.float64], left: JointVariables, right: JointVariables
) -> NDArray[np.float64]:
    """The last two axes run over members of `left` and `right`; this sums them by variable."""
    by_left = np.add.reduceat(terms, left.starts, axis=-2)
    return np.add.reduceat(by_left, right.starts, axis=-1)


def _joint_information(
    left: JointVariables, right: JointVariables
) -> tuple[Matrix, Matrix, Matrix]:
    if left.bins <= triple_planes.MOST_BINS:
        return triple_planes.joint_information(left, right)
    of_left = information(left.pairs, right.singles)
    of_right = of_left if right is left else information(right.pairs, left.singles)
    return pair_terms(left, right), of_left, of_right


def _triple_terms(paired: JointVariables, pairs: Matrix, joint: Matrix) -> Matrix:
    first, second = paired.inner_pairs
    return pairs[first] + pairs[second] - joint


def _by_variable(triples: Matrix, paired: JointVariables, single: JointVariables) -> Matrix:
    places = paired.owners[paired.inner_pairs[0], None] * len(single) + single.owners
    sums = np.bincount(places.ravel(), triples.ravel(), len(paired) * len(single))
    return sums.reshape(len(paired), len(single)).astype(np.float64, copy=False)
