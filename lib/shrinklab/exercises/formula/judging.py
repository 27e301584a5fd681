"""Judge an answer against a reference, show how one was read, or work out a formula's value."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .answers import Answer
from .comparison import Comparison, magnified
from .evaluation import Budget
from .fitting import Formula
from .functions import Value, column
from .near_misses import near_miss
from .scope import Point, Scope
from .tree import MAX_STEPS, Undefined, Unreadable
from .typesetting import latex

_STEPS_ON_DATA = 5_000_000
# Another meaning that the text may have, with the verdict to give if only that one is right.
_MENDS = [
    (r"(?<=[\w)]) +(?=[\w(][^][]*\])", ", ", "correct", "Correct."),  # MATLAB's [a b]
    (r"(?<=[\w)]) +(?=[\w(])", ", ", "unreadable", "Put a comma between the values."),
    (r"diag\((\\?\w+)\)", r"(\1) I", "unreadable", "Give diag its size, or multiply by I."),
    (r"\\math(?:bbm?|ds)\{1\}|𝟙", " I", "unreadable", "Write the identity as I."),
    (r"\+-", "±", "correct", "Correct."),
    (r"(?:±|\\pm)(.*)(?:∓|\\mp)", r"+\1-", "correct", "Correct."),  # one pair, listed twice
    (r"\bouter\(1, *1\)", "J", "correct", "Correct."),
    (r"\bdiag\((?=.*,)", "(", "unreadable", "Give the values as a list, not as a matrix."),
    (r"\)\s?[-−]1(?![\d.])", ")^-1 ", "unreadable", "Is -1 meant as a power? Write it as ^-1."),
    (r"\)\s?\+(?=\s*(?:sgn|sign|\\))", ")_+", "unreadable", "Write a positive part as (x)_+."),
]


@dataclass(frozen=True)
class Judgement:
    """A verdict. `message` is plain text, and `place` an offset into an unreadable answer."""

    status: str
    mistake: str | None = None
    message: str = ""
    latex: str = ""
    place: int | None = None


def judge(
    text: str,
    reference: str,
    scope: Scope,
    slips: Mapping[str, str | Sequence[str]] | None = None,
    hidden: Collection[str] = (),
) -> Judgement:
    """Return "correct", "wrong" or "unreadable" for a typed answer.

    `slips` gives each known mistake's formula, or several. The answer may not use the names in
    `hidden`, though the reference and slips may. A faulty reference raises ValueError.
    """
    key = _reference(reference, scope)
    try:
        with np.errstate(all="ignore"):
            return _Judge(Answer(text, scope.lexicon, hidden), key, scope, slips or {}).verdict()
    except Unreadable as error:
        return unreadable(error, text, scope, hidden)


def typeset(text: str, scope: Scope, hidden: Collection[str] = ()) -> Judgement:
    """Return "read" with the answer's LaTeX, or "unreadable". Nothing says whether it is right."""
    try:
        formula = Answer(text, scope.lexicon, hidden).formulas()[-1]
        with suppress(Undefined):
            formula.fit(scope.point(0), Budget())
        return Judgement("read", latex=latex(formula.tree, formula.entrywise))
    except Unreadable as error:
        return unreadable(error, text, scope, hidden)


def evaluate(text: str, values: Mapping[str, Value]) -> Value:
    """Return a formula's value as a float, or as an array with one axis for a vector.

    Unless they are given, n and p are the sizes of X, or n is the length of the first array.
    """
    given: dict[str, Value] = {
        name: np.asarray(value, dtype=float) for name, value in values.items()
    }
    given = {name: column(v) if v.size > 1 else v.flat[0] for name, v in given.items()}
    first = given.get("X", next((value for value in given.values() if value.ndim), 0.0))
    for name, side in zip("np", np.shape(first), strict=False):
        if side > 1:
            given.setdefault(name, np.float64(side))
    scope = _scope_of(tuple((name, np.shape(value)) for name, value in given.items()))
    scope.fixed_sides = sorted(
        {side for v in given.values() for side in v.shape} - {1}, reverse=True
    )
    point = Point(scope, given)
    value = _read(text, scope).fit(point, Budget(_STEPS_ON_DATA if given else MAX_STEPS))
    return float(value) if not value.ndim else value.ravel() if 1 in value.shape else value


@lru_cache(maxsize=1024)
def _read(text: str, scope: Scope) -> Formula:
    return Answer(text, scope.lexicon).formulas()[-1]


@lru_cache(maxsize=64)
def _scope_of(shapes: tuple[tuple[str, tuple[int, ...]], ...]) -> Scope:
    kinds = ["real", "vector 2", "matrix 2 2"]
    symbols = {name: kinds[sum(side > 1 for side in shape)] for name, shape in shapes}
    return Scope(symbols | {name: "size" for name in "np" if symbols.get(name) == "real"})


def unreadable(
    error: Unreadable, text: str, scope: Scope, hidden: Collection[str] = ()
) -> Judgement:
    message = str(error)
    if error.place is not None and error.kind not in ("limit", "empty", "prose"):
        near = "".join(c if c.isprintable() else " " for c in text[error.place : error.place + 12])
        message += f" See character {error.place + 1}, at “{near.strip()}”."
    if re.search(r"[\x00-\x09\x0b-\x1f]", text[:2000].replace("\r\n", "")):
        message += ' If you typed a backslash, put r before the opening quote: r"...".'
    if error.kind not in ("limit", "ambiguous"):
        message += f" Symbols on offer: {', '.join(scope.on_offer(hidden))}."
    return Judgement("unreadable", error.kind, message, place=error.place)


@lru_cache(maxsize=1024)
def _reference(text: str, scope: Scope) -> Formula:
    try:
        formula = Answer(text, scope.lexicon).formulas()[-1]
        formula.fit(scope.point(0), Budget())
    except (Undefined, Unreadable) as error:
        raise ValueError(f"The formula {text!r} is faulty. {error}") from None
    return formula


@lru_cache(maxsize=1024)
def _slip(text: str, scope: Scope, shape: tuple[int, ...]) -> Formula:
    """Read a slip, which unlike a reference need not conform."""
    try:
        formula = Answer(text, scope.lexicon).formulas()[-1]
        with suppress(Undefined):
            formula.fit(scope.point(0), Budget(), shape)
    except Unreadable as error:
        raise ValueError(f"The formula {text!r} is faulty. {error}") from None
    return formula


class _Judge:
    def __init__(
        self, answer: Answer, key: Formula, scope: Scope, slips: Mapping[str, str | Sequence[str]]
    ) -> None:
        self.answer, self.key, self.scope, self.slips = answer, key, scope, slips
        self.budget = Budget()
        self.point = scope.point(0)
        self.wanted = key.at(self.point, self.budget)
        self.fault: Undefined | None = None

    def is_right(self, formula: Formula) -> bool:
        self.fault = None
        try:
            formula.fit(self.point, self.budget, self.wanted.shape)
            return Comparison(formula, self.key, self.scope, self.budget).holds()
        except Undefined as error:
            self.fault = error
            return False

    def verdict(self) -> Judgement:
        *earlier, formula = self.answer.formulas()
        self.refuse_unfinished(formula)
        self.refuse_unclear(formula)
        links = [self.is_right(side) for side in earlier]
        right = self.is_right(formula)
        fault, shown = self.fault, latex(formula.tree, formula.entrywise)
        if any(link != right for link in links):
            raise Unreadable(
                "The sides of an = here are not equal. Give one formula.", None, "ambiguous"
            )
        if right:
            enlarged = magnified(formula, self.key, self.point, self.budget)
            if enlarged and not self.is_right(enlarged):
                message = "A tiny term or a huge constant makes this differ from the exact answer."
                return Judgement("wrong", "tiny-term", message, shown)
            return Judgement("correct", None, "Correct.", shown)
        for other, status, mistake, message in self.other_readings(formula):
            if self.is_right(other):
                if status == "unreadable":
                    raise Unreadable(message, None, "ambiguous")
                if status == "correct":
                    shown = latex(other.tree, other.entrywise)
                return Judgement(status, mistake, message, shown)
        return Judgement("wrong", *self.diagnosis(formula, fault), shown)

    def refuse_unfinished(self, formula: Formula) -> None:
        """Refuse an answer that leaves the work to an operator, unless the reference does too."""

        def operators(side: Formula) -> set[str]:
            return {
                node.op
                for node in side.nodes
                if node.op in ("derivative", "moment") or (node.op, node.text) == ("call", "eig")
            }

        if operators(formula) - operators(self.key) - (set() if self.scope.noise else {"moment"}):
            message = "Work out the derivative, expectation or eigenvalues, and give the result."
            raise Unreadable(message, None, "echo")

    def refuse_unclear(self, formula: Formula) -> None:
        tree = formula.tree.bare()
        if loose := tree.free_indices() - self.key.tree.free_indices():
            raise Unreadable(f"“{min(loose)}” is not a symbol here.", None, "unknown-symbol")
        listed = tree.op == "list" and tree.text != "[" and 1 not in self.wanted.shape
        if listed and (not tree.text or any(node.op == "compare" for node in tree.walk())):
            raise Unreadable("One formula is needed. Write cases as: a if z > 0, b otherwise.")
        items = tree.args if tree.op == "list" else [tree]
        if all(item.op == "compare" for item in items) and self.key.tree.op != "compare":
            raise Unreadable("This is a comparison, and a formula is needed.")

    def other_readings(self, formula: Formula) -> Iterator[tuple[Formula, str, str | None, str]]:
        """Yield what else the text might mean, with the verdict to give if that is right."""
        answer, text = self.answer, self.answer.text
        if any(
            node.op == "mul" and not node.text and node.args[0].op == "div"
            for node in formula.nodes
        ):
            message = "After a /, it is unclear where the denominator ends. Put it in brackets."
            yield answer.formulas(tight=True)[-1], "unreadable", None, message
        if any(node.op == "moment" for node in formula.nodes):
            message = "A sample variance may divide by n or by n - 1. Write the sums out."
            yield replace(formula.like(formula.tree), ddof=0), "unreadable", None, message
        if formula.columns:
            message = (
                "In numpy, .T does nothing to a vector with one axis. Is this a row or a column?"
            )
            yield Formula(formula.tree, "numpy"), "unreadable", None, message
        if formula.dialect != "maths":
            yield answer.formulas("maths")[-1], *self.entrywise_verdict(formula)
        elif re.search(r"\b(?:eye|identity|ones)\(", text):
            yield answer.formulas("numpy")[-1], "correct", None, "Correct."
        if any(node.op == "div" for node in formula.nodes):
            inverting = replace(formula.like(formula.tree), divides_by_matrices=True)
            if formula.dialect == "maths":
                message = "Dividing by a matrix could mean an inverse on either side. Use ^-1."
                yield inverting, "unreadable", None, message
            else:
                message = f"In {formula.dialect}, / works entry by entry. It does not invert."
                yield inverting, "wrong", "elementwise-division", message
        for pattern, new, status, message in _MENDS:
            if formula.dialect == "maths" and (mended := re.sub(pattern, new, text)) != text:
                with suppress(Unreadable):
                    other = Answer(mended, self.scope.lexicon, answer.hidden).formulas()[-1]
                    yield other, status, None, message

    def entrywise_verdict(self, formula: Formula) -> tuple[str, str | None, str]:
        """Give the verdict on code that would be right if it were read as mathematics."""
        text, nodes = self.answer.text, formula.nodes
        mixed = any(node.op == "mul" and not node.text for node in nodes) or "'" in text
        if (mixed or "inv(" in text) and not re.search(r"@|%|\bnp\.|\.dot", text):
            return "correct", None, "Correct."
        product, inverse = (
            ("@", "np.linalg.inv") if formula.dialect == "numpy" else ("%*%", "solve")
        )
        message = (
            f"In {formula.dialect}, * and powers work entry by entry. The matrix product is "
            f"{product} and the inverse is {inverse}()."
        )
        kind = "power" if any(node.op == "pow" for node in formula.entrywise) else "product"
        return "unreadable" if mixed else "wrong", f"elementwise-{kind}", message

    def matching_slip(self, formula: Formula, conforms: bool) -> str | None:
        for name, texts in self.slips.items():
            for text in [texts] if isinstance(texts, str) else texts:
                slip = _slip(text, self.scope, self.wanted.shape)
                if slip.structure == formula.structure:
                    return name
                with suppress(Undefined):
                    if conforms and Comparison(formula, slip, self.scope, self.budget).holds():
                        return name
        return None

    def diagnosis(self, formula: Formula, fault: Undefined | None) -> tuple[str | None, str]:
        conforms = fault is None or fault.kind in ("undefined", "missing-case")
        if slip := self.matching_slip(formula, conforms):
            return slip, ""
        name, hint = near_miss(formula, self.key, self.scope) or (None, "")
        if fault:
            if name and fault.kind in (
                "shapes-do-not-fit",
                "singular-inverse",
                "not-square",
                "undefined",
            ):
                return name, f"{fault} {hint}"
            return fault.kind, str(fault)
        value = formula.at(self.point, self.budget)
        if (
            self.key.is_set
            and value.size != self.wanted.size
            and (not value.ndim or 1 in value.shape)
        ):
            kind = "missing-value" if value.size < self.wanted.size else "extra-value"
            return (
                kind,
                f"The answer is a list of {self.wanted.size} values, and this has {value.size}.",
            )
        if value.shape != self.wanted.shape:
            shapes = "This is {}, but the answer is {}.".format(
                *map(self.point.describe, (value, self.wanted))
            )
            return name or "wrong-shape", f"{shapes} {hint}".strip()
        return name, hint or "This does not equal the answer."
