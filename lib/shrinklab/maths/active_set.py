"""Between knots the lasso is β = b − λd, where b = (AᵀA)⁻¹Aᵀy and d = (AᵀA)⁻¹1.

A holds the columns of Z in use, each multiplied by its coefficient's sign, so that β ≥ 0. They
change one at a time, so their QR factorisation is updated and never redone.
"""

from math import sqrt

import numpy as np

from .conventions import Problem
from .inputs import Array

DRIFT = 1e-11  # The relative error that thousands of updates can leave in a column.


class ActiveSet:
    """The k columns in use, and the correlations Zᵀ(y − Aβ) = c + λa of all columns.

    A row of `basis` is [q | t | qᵀy | Σt], where the q = At are orthonormal. All four parts are
    linear in t, so an operation on whole rows keeps them in step. Then b = Σ(qᵀy)t, d = Σ(Σt)t.
    """

    def __init__(self, problem: Problem) -> None:
        self.Z, self.norms = problem.Z, problem.norms
        self.noise = problem.noise + DRIFT * problem.norms
        self.n, self.k, self.most = len(self.Z), 0, min(problem.most, *self.Z.shape)
        self.Zty = problem.y @ self.Z
        self.c, self.a = self.Zty.copy(), np.zeros(len(self.Zty))
        self.basis = np.zeros((self.most, self.n + self.most + 2))
        self.columns = np.zeros(self.most, dtype=np.intp)  # The first k are in use.
        self.signs = np.zeros(len(self.Zty))  # 0 for a column not in use.

    def solve(self) -> Array:
        """Return b and d, as two rows."""
        basis = self.basis[: self.k]
        return basis[:, -2:].T @ basis[:, self.n : self.n + self.k]

    def add(self, j: int, sign: float, lam: float) -> bool:
        """Take in column j at λ by Gram–Schmidt, unless it depends on the others."""
        n, k = self.n, self.k
        if k == self.most:
            return False
        self.columns[k] = j
        basis, row = self.basis[:k], self.basis[k]
        Q, q = basis[:, :n], row[:n]
        q[:], row[n + k], row[-2], row[-1] = self.Z[:, j], sign, self.Zty[j], sign
        row -= (Q @ q).dot(basis)
        length = sqrt(q.dot(q))
        if length < self.norms[j] / 2:  # Much has cancelled, so take out the rounding error too.
            row -= (Q @ q).dot(basis)
            length = sqrt(q.dot(q))
            if length <= abs(row[n : n + k + 1]).dot(self.noise[self.columns[: k + 1]]):
                row[:] = 0
                return False
        # β must start from exactly 0, or nearly dependent columns would magnify the jump. What
        # stands in the way is rounding error, which is charged to the column's correlation.
        error = lam * row[-1] - row[-2]
        self.Zty[j] += error
        self.c[j] += error
        row[-2] = lam * row[-1]
        row /= length
        self._correlate(row, 1)
        self.signs[j] = sign
        self.k += 1
        return True

    def remove(self, j: int) -> None:
        """Reflect the basis so that one vector alone involves column j, and drop that vector."""
        n, last, place = self.n, self.k - 1, (self.columns == j).argmax()
        basis = self.basis[: self.k]
        t = basis[:, n + place]
        mirror = t / sqrt(t.dot(t))
        i = abs(mirror).argmax()
        mirror[i] += 1 if mirror[i] > 0 else -1
        basis -= np.dot(mirror[:, None] / abs(mirror[i]), mirror[None, :].dot(basis))
        self._correlate(basis[i], -1)
        basis[i], basis[last] = basis[last], 0
        basis[:, n + place], basis[:, n + last] = basis[:, n + last], 0
        self.columns[place], self.signs[j], self.k = self.columns[last], 0, last

    def _correlate(self, row: Array, change: int) -> None:
        """Update c and a for a basis vector gained (1) or lost (−1)."""
        Ztq = row[: self.n] @ self.Z
        self.c -= change * row[-2] * Ztq
        self.a += change * row[-1] * Ztq
