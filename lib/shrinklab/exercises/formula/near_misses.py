"""Name what is wrong with an answer that is one small step from right, without giving that step."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations

import numpy as np

from .comparison import Comparison, close
from .evaluation import Budget
from .fitting import Formula
from .functions import Value
from .scope import Scope
from .tree import Node, Undefined, Unreadable, call, number

_MESSAGES = {
    "sign": "Check the signs: one is the wrong way round.",
    "factor": "A constant factor is missing, extra or wrong.",
    "transposed": "This is the transpose of what is asked for.",
    "inverted": "This is the inverse of what is asked for.",
    "missing-inverse": "An inverse is missing.",
    "extra-inverse": "Something is inverted that should not be.",
    "extra-transpose": "Is there a transpose too many?",
    "missing-transpose": "Is a transpose missing?",
    "number-added-to-matrix": "A number is added to every entry, not only to the diagonal.",
    "wrong-order": "Check the order of the factors and transposes: matrices do not commute.",
    "multiplied-for-divided": "Check what multiplies and what divides.",
    "wrong-power": "Check the powers.",
    "wrong-symbol": "One symbol stands where another belongs.",
    "swapped-symbols": "Two symbols have changed places.",
    "wrong-size": "Check the sizes: one of them is not the size that is needed.",
    "missing-term": "A term is missing.",
    "extra-term": "There is a term too many.",
    "missing-factor": "A factor is missing.",
    "extra-factor": "There is a factor too many.",
    "misplaced-factor": "A factor multiplies the wrong part of the formula.",
    "wrong-number": "One of the numbers is wrong.",
    "missing-function": "A function that should be applied is missing.",
    "extra-function": "A function is applied that should not be.",
    "wrong-function": "One function stands where another belongs.",
    "wrong-condition": "Check the conditions: one is the wrong way round.",
    "brackets": "Check the brackets: compare how this was read with what you meant.",
    "constant-offset": "This is out by an added constant.",
    "partly-right": "This is right for some values and not for others. Check each case.",
    "one-value-wrong": "Some of the values are right, but not all.",
}
_OPPOSITES = {
    "max": "min",
    "min": "max",
    "log": "exp",
    "exp": "log",
    "sign": "abs",
    "abs": "sign",
    "log2": "log",
    "sum": "mean",
    "mean": "sum",
    "log10": "log",
}
_STEPS = 25_000

Edits = Iterator[tuple[str, Node]]


def near_miss(answer: Formula, reference: Formula, scope: Scope) -> tuple[str, str] | None:
    """Return a name and a message for the mistake, if it is of a general kind."""
    search = _Search(answer, reference, scope)
    with np.errstate(all="ignore"):
        for way in (
            search.by_region,
            search.by_value,
            search.by_repair,
            search.by_omission,
            search.by_symbols,
            search.by_factor,
        ):
            search.budget = Budget(_STEPS)
            with suppress(Undefined, Unreadable):
                if name := way():
                    symbol = name.removeprefix("missing-").removeprefix("extra-")
                    if name.startswith("missing-") and name not in _MESSAGES:
                        return name, f"The answer should involve {symbol}, and this one does not."
                    return name, _MESSAGES.get(name, f"The answer should not depend on {symbol}.")
    return None


class _Search:
    def __init__(self, answer: Formula, reference: Formula, scope: Scope) -> None:
        self.answer, self.reference, self.scope = answer, reference, scope
        self.budget = Budget(_STEPS)
        self.point = scope.point(0)

    def values(self, formula: Formula, count: int = 4) -> list[Value]:
        values = [formula.at(self.scope.point(seed), self.budget) for seed in range(count)]
        return [np.sort(v, axis=None) for v in values] if self.reference.is_set else values

    def by_region(self) -> str | None:
        comparison = Comparison(self.answer, self.reference, self.scope, self.budget)
        points = self.scope.points(self.answer, self.reference)
        return "partly-right" if all(map(comparison.holds_at, points)) else None

    def by_value(self) -> str | None:
        pairs = list(zip(self.values(self.answer, 8), self.values(self.reference, 8), strict=True))
        pairs = [(a, b) for a, b in pairs if np.any(a) or np.any(b)]
        if not pairs:
            return None
        a, b = max(pairs, key=lambda pair: np.abs(pair[1]).max())
        if a.ndim == 2 and all(close(a.T, b) for a, b in pairs):
            return "transposed"
        if a.shape != b.shape:
            return None
        ratio = np.vdot(a, b) / np.vdot(b, b)
        if ratio and not close(ratio, np.float64(1)) and all(close(a, ratio * b) for a, b in pairs):
            return "sign" if close(ratio, np.float64(-1)) else "factor"
        if (
            np.shape(a) == np.shape(a.T)
            and a.ndim != 1
            and all(
                close(np.atleast_2d(np.dot(a, b)), np.eye(len(np.atleast_2d(a)))) for a, b in pairs
            )
        ):
            return "inverted"
        return None

    def first_match(self, edits: Edits, source: Formula, target: Formula) -> str | None:
        wanted = target.at(self.point, self.budget)
        unordered = self.reference.is_set
        order = list(_MESSAGES)
        for name, tree in sorted(edits, key=lambda edit: order.index(edit[0])):
            candidate = source.like(tree)
            with suppress(Undefined):
                value = candidate.fit(self.point, self.budget, np.shape(wanted))
                if unordered or close(value, wanted):
                    comparison = Comparison(candidate, target, self.scope, self.budget)
                    comparison.unordered = unordered
                    if all(comparison.holds_at(at) for at in self.scope.points(candidate, target)):
                        return name
        return None

    def by_repair(self) -> str | None:
        """Try every single edit of the answer."""
        tree = self.answer.tree
        ranks = self.scope.lexicon.ranks
        names = sorted(tree.names() | self.reference.tree.names())
        arrays = any(ranks[name] for name in names) or bool(self.scope.sizes)

        def repairs(node: Node) -> Edits:
            yield from _repairs(node, arrays)
            if node.op == "name":
                if ranks[node.text]:
                    yield "missing-transpose", Node("transpose", node)
                else:
                    yield "wrong-power", Node("pow", node, number(2))
                kind = "wrong-size" if node.text in self.scope.sizes else "wrong-symbol"
                for name in names:
                    if name != node.text and ranks[name] == ranks[node.text]:
                        yield kind, Node("name", text=name)

        if len(list(tree.walk())) > 120:
            return None
        edits = list(_everywhere(tree, repairs))
        for a, b in permutations(names[:6], 2):
            if a < b and ranks[a] == ranks[b]:
                edits.append(("swapped-symbols", _renamed(tree, {a: b, b: a})))
        for name in names:
            if not ranks[name]:
                edits.append(
                    ("sign", _replaced(tree, name, Node("sign", Node("name", text=name), text="-")))
                )
        return self.first_match(iter(edits), self.answer, self.reference)

    def by_factor(self) -> str | None:
        """Try one more symbol as a factor of each part, perhaps taken from somewhere else."""
        names = sorted(self.reference.tree.names() | set(self.scope.sizes[:1]))

        def insertions(node: Node) -> Edits:
            for name in names if node.op not in ("mul", "group", "keyword") else []:
                factor = Node("name", text=name)
                yield "missing-factor", Node("mul", factor, node)
                if self.scope.lexicon.ranks[name]:
                    yield "missing-factor", Node("mul", Node("transpose", factor), node)
                else:
                    yield "missing-factor", Node("div", node, factor)

        def removals(node: Node) -> Edits:
            if node.op in ("mul", "div"):
                yield "", node.args[0]
                yield "", node.args[1]

        tree = self.answer.tree
        if len(list(tree.walk())) > 20:
            return None
        edits = list(_everywhere(tree, insertions))
        for _, shorter in _everywhere(tree, removals):
            if tree.names() >= self.reference.tree.names():
                edits += [("misplaced-factor", new) for _, new in _everywhere(shorter, insertions)]
        distinct = {repr(new): (name, new) for name, new in reversed(edits[:400])}
        return self.first_match(iter(distinct.values()), self.answer, self.reference)

    def by_omission(self) -> str | None:
        """Try leaving each part out of the reference."""
        edits = _everywhere(self.reference.tree, _omissions)
        return self.first_match(edits, self.reference, self.answer)

    def by_symbols(self) -> str | None:
        answers, references = self.values(self.answer, 12), self.values(self.reference, 12)
        if np.shape(answers[0]) != np.shape(references[0]):
            return None
        for name in self.scope.declared:
            needed, used = (self.depends(side, name) for side in (self.reference, self.answer))
            if needed != used:
                return ("missing-" if needed else "extra-") + name
        pairs = list(zip(answers, references, strict=True))
        if not answers[0].ndim and all(close(a - b, answers[0] - references[0]) for a, b in pairs):
            return "constant-offset"
        if any(close(a, b) for a, b in pairs):
            return "partly-right"
        if answers[0].ndim == 1 and all(np.isclose(a[:, None], b).any() for a, b in pairs):
            return "one-value-wrong"
        if all(close(a, np.vdot(a, b) / np.vdot(b, b) * b) for a, b in pairs) and answers[0].ndim:
            return "missing-factor" if self.is_shorter() else "extra-factor"
        return None

    def is_shorter(self) -> bool:
        return len(list(self.answer.tree.walk())) < len(list(self.reference.tree.walk()))

    def depends(self, formula: Formula, name: str) -> bool:
        if self.scope.declared[name].kind in ("size", "index", "integer"):
            return False
        for seed in range(8):
            point = self.scope.point(seed)
            moved = point.moved({name: point.values[name] * point.values[name].clip(0.5, 0.9)})
            if not close(formula.at(point, self.budget), formula.at(moved, self.budget), 1e-8):
                return True
        return False


def _renamed(tree: Node, names: dict[str, str]) -> Node:
    return tree.rewritten(
        lambda node: (
            Node("name", text=names.get(node.text, node.text)) if node.op == "name" else node
        )
    )


def _replaced(tree: Node, name: str, new: Node) -> Node:
    return tree.rewritten(lambda node: new if (node.op, node.text) == ("name", name) else node)


def _everywhere(tree: Node, edits: Callable[[Node], Edits]) -> Edits:
    yield from edits(tree)
    for at, arg in enumerate(tree.args):
        for name, new in _everywhere(arg, edits):
            yield name, tree.having(*tree.args[:at], new, *tree.args[at + 1 :])


def _inverse(node: Node) -> Node:
    return call("inv", node)


def _factors(node: Node) -> list[Node]:
    if node.op == "mul" and node.text != ".*":
        return [factor for arg in node.args for factor in _factors(arg)]
    return [node]


def _product(factors: list[Node] | tuple[Node, ...]) -> Node:
    return factors[0] if len(factors) == 1 else Node("mul", _product(factors[:-1]), factors[-1])


def _inside(node: Node, change: Callable[[Node], Node]) -> Node:
    """Change only the last term, within any function round it."""
    last = node.args[-1]
    return node.having(*node.args[:-1], _inside(last, change) if last.op == "add" else change(last))


def _repairs(node: Node, arrays: bool) -> Edits:
    args = node.args
    if node.op == "add":
        yield "sign", Node("add", *args, text=node.text.translate(str.maketrans("+-", "-+")))
        yield "sign", node.having(Node("sign", args[0], text="-"), args[1])
        for term, other in (args, args[::-1]):
            yield "extra-term", term
            if node.text[0] == "." and arrays:
                diagonal = Node("mul", other, Node("eye"))
                yield (
                    "number-added-to-matrix",
                    node.having(*[diagonal if a is other else a for a in args]),
                )
            for factor in (2, 0.5):
                scaled = Node("mul", number(factor), other)
                yield "factor", node.having(*[scaled if arg is other else arg for arg in args])
        if args[1].op in ("div", "mul"):
            yield "brackets", args[1].having(node.having(args[0], args[1].args[0]), args[1].args[1])
        if args[0].op in ("div", "mul", "call") and args[0].args:
            *rest, last = args[0].args
            yield "brackets", args[0].having(*rest, node.having(last, args[1]))
    elif node.op == "sign":
        yield "sign", args[0]
    elif node.op == "transpose":
        yield "extra-transpose", args[0]
    elif node.op == "mul":
        yield "multiplied-for-divided", Node("div", *args)
        yield "extra-factor", args[0]
        yield "extra-factor", args[1]
        if (inner := args[0].bare()).op == "add":
            yield "brackets", inner.having(inner.args[0], node.having(inner.args[1], args[1]))
        factors = _factors(node)
        if arrays and len(factors) < 5:
            for order in list(permutations(factors))[1:]:
                yield "wrong-order", _product(order)
            flipped = [f.args[0] if f.op == "transpose" else Node("transpose", f) for f in factors]
            yield "wrong-order", _product([flipped[0], *factors[1:-1], flipped[-1]])
    elif node.op == "div":
        yield "multiplied-for-divided", Node("mul", *args)
        yield "multiplied-for-divided", node.having(*args[::-1])
        yield "extra-factor", args[0]
    elif node.op == "pow":
        if (inner := args[0].bare()).op in ("add", "call") and inner.args:
            yield "brackets", _inside(inner, lambda last: node.having(last, args[1]))
        yield "extra-inverse" if args[1].bare().op == "sign" else "wrong-power", args[0]
        yield (
            "sign" if not arrays else "missing-inverse",
            node.having(args[0], Node("sign", args[1], text="-")),
        )
        if args[0].op == "transpose" or args[1].op == "num":
            yield "wrong-power", node.having(args[0], number(2))
    elif node.op == "num":
        for value in (number(0), number(1), number(2), Node("e")):
            yield "wrong-number", value
    elif node.op == "compare":
        yield (
            "wrong-condition",
            Node("compare", *args, text=node.text.translate(str.maketrans("<>", "><"))),
        )
    elif node.op == "call" and args and args[0].op != "keyword":
        yield "extra-inverse" if node.text in ("inv", "solve") else "extra-function", args[0]
        if node.text in _OPPOSITES:
            yield "wrong-function", call(_OPPOSITES[node.text], *args)
        if len(args) == 1:
            yield "sign", node.having(Node("sign", args[0], text="-"))
        if node.text in ("crossprod", "tcrossprod"):
            yield "wrong-order", call("crossprod" if node.text[0] == "t" else "tcrossprod", *args)
    if node.op == "group" or (arrays and node.op in ("mul", "call")):
        yield "missing-inverse", _inverse(node)
    if not arrays and node.op in ("group", "name"):
        for function in ("abs", "positive", "exp", "log"):
            yield "missing-function", call(function, node)


def _omissions(node: Node) -> Edits:
    if node.op == "add":
        yield "missing-term", node.args[0]
        yield "missing-term", Node("sign", node.args[1], text=node.text[-1])
        yield "sign", Node("add", *node.args, text=node.text.translate(str.maketrans("+-", "-+")))
    elif node.op in ("mul", "div"):
        yield "missing-factor", node.args[0]
        if node.op == "mul":
            yield "missing-factor", node.args[1]
    elif node.op == "pow":
        yield "missing-inverse" if node.args[1].bare().op == "sign" else "wrong-power", node.args[0]
    elif node.op == "call" and node.args:
        yield "missing-inverse" if node.text == "inv" else "missing-function", node.args[0]
