"""β(λ) = b − λd, where b = (ZᵀZ)⁻¹Zᵀy and d = (ZᵀZ)⁻¹s, on the columns Z that the lasso uses.

Those columns, with signs s, change one at a time, so their factorisation is updated, not redone.
"""

import numpy as np

from .inputs import Array


class ActiveSet:
    """An orthonormal basis of the columns in use.

    A row of `basis` is [q | t | qᵀy | tᵀs], where the unit vector q is the combination Zt of those
    columns. All four parts are linear in t, so one operation on whole rows keeps them in step.
    """

    def __init__(self, Z: Array, y: Array, noise: Array, most: int) -> None:
        self.Z, self.Zty, self.noise = Z, y @ Z, noise
        self.n, self.most = len(Z), min(most, *Z.shape)
        self.basis = np.zeros((self.most, self.n + self.most + 2))
        self.columns = np.zeros(0, dtype=np.intp)
        self.signs = np.zeros(0)

    def solve(self) -> tuple[Array, Array]:
        """Return the pairs (Zb, Zd) and (b, d)."""
        k = len(self.columns)
        basis = self.basis[:k]
        sums = basis[:, -2:].T @ basis
        return sums[:, : self.n], sums[:, self.n : self.n + k]

    def add(self, j: int, sign: float) -> bool:
        """Take in column j by Gram–Schmidt, unless it depends on the others."""
        n, k = self.n, len(self.columns)
        if k == self.most:
            return False
        basis, row = self.basis[:k], self.basis[k]
        row[:] = 0
        row[:n], row[n + k], row[-2], row[-1] = self.Z[:, j], 1, self.Zty[j], sign
        Q, q = basis[:, :n], row[:n]
        for _ in range(2):  # The second pass removes the rounding error of the first.
            row -= (Q @ q) @ basis
        columns, length = np.append(self.columns, j), (q @ q) ** 0.5
        if length <= np.abs(row[n : n + k + 1]) @ self.noise[columns]:
            return False
        row /= length
        self.columns, self.signs = columns, np.append(self.signs, sign)
        return True

    def remove(self, j: int) -> None:
        """Reflect the basis so that only one vector involves column j, and drop that vector."""
        n, k = self.n, len(self.columns)
        basis, place = self.basis[:k], int(np.argmax(self.columns == j))
        mirror = basis[:, n + place] / np.linalg.norm(basis[:, n + place])
        i = np.abs(mirror).argmax()
        mirror[i] += np.sign(mirror[i])
        basis -= np.outer(mirror / abs(mirror[i]), mirror @ basis)
        basis[i] = basis[-1]
        basis[:, n + place], basis[:, n + k - 1] = basis[:, n + k - 1], 0
        self.columns, self.signs = self.columns.copy(), self.signs.copy()
        self.columns[place], self.signs[place] = self.columns[-1], self.signs[-1]
        self.columns, self.signs = self.columns[:-1], self.signs[:-1]
