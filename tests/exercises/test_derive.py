import pytest

import shrinklab as sl

LOSS = {"L(a, b)": "sum_i (w_i - a - b h_i)^2"}
PAIR = {"M": "[[1, rho], [rho, 1]] + lambda I"}
MODEL = {"Y": "X beta + epsilon"}
RIDGE = {"betahat^ridge": "(X'X + lambda I)^-1 X'Y"}
COOK = {"r": "Y - H Y", "betahat_del": "(X_(-i)' X_(-i))^-1 X_(-i)' Y_(-i)"}
ANY_A = {"A": "matrix p p"}

# A left side, what it equals, something close that it does not equal, and keywords.
LINKS = [
    ("H^2", "X(X'X)^-1 X' X(X'X)^-1 X'", "X X'", {}),
    ("tr(H)", "p", "n", {}),
    ("tr(I - H)", "n - p", "n - p - 1", {}),
    ("sum_i h_ii", "p", "1", {}),
    ("h_ii", "sum_k h_ik^2", "h_ii^2", {}),
    ("H_ii", ">= H_ii^2", "<= H_ii^2", {}),
    ("C 1", "0", "1_n", {}),
    ("(I - H) X", "0", "X", {}),
    ("sum_i g_i", "0", "hbar", {}),
    ("C^2", "I - 2 11'/n + 1(1'1)1'/n^2", "I - 2 11'/n + 11'/n^2", {}),
    ("C_ij", "delta_ij - 1/n", "-1/n", {}),
    ("rank(C)", "n - 1", "n", {}),
    ("d/da L(a, b)", "-2 sum_i (w_i - a - b h_i)", "2 sum_i (w_i - a - b h_i)", {"where": LOSS}),
    (r"\frac{\partial L}{\partial b}", r"-2\sum_{i=1}^n h_i(w_i-a-bh_i)", "0", {"where": LOSS}),
    ("d^2L/db^2", "2 Σhᵢ²", "2 (Σhᵢ)²", {"where": LOSS}),
    ("∂^2 L/∂a∂b", "2 n hbar", "2 hbar", {"where": LOSS}),
    ("(nΣwᵢhᵢ − ΣhᵢΣwᵢ) / (nΣhᵢ² − (Σhᵢ)²)", "sum_i g_i w_i / sum_i g_i^2", "g'w/h'h", {}),
    ("sum(g^2)", "sum_i h_i^2 - n hbar^2", "sum_i h_i^2 - hbar^2", {}),
    ("beta'A beta", "sum_i sum_j beta_i A_ij beta_j", "sum_i A_ii beta_i^2", {}),
    ("grad_beta(beta'A beta)", "(A + A') beta", "2 A beta", {"symbols": ANY_A}),
    ("hess_beta ||Y - X beta||^2", "2 X'X", "X'X", {}),
    (
        "d/dbeta_k sum_{i,j} beta_i A_ij beta_j",
        "sum_i sum_j (delta_ik A_ij beta_j + beta_i A_ij delta_jk)",
        "sum_i sum_j (delta_ik A_ij beta_j + beta_i A_ij delta_ik)",
        {"symbols": ANY_A},
    ),
    ("sum_k H_ik^2", "H_ii^2 + sum_{k != i} H_ik^2", "sum_{k != i} H_ik^2", {}),
    ("det(M)", "(1 + lambda)^2 - rho^2", "1 + lambda^2 - rho^2", {"where": PAIR}),
    ("M (1, 1)'", "(1 + lambda + rho) (1, 1)'", "(1 + lambda - rho) (1, 1)'", {"where": PAIR}),
    ("M [-1; 1]", "(1 + lambda - rho) [-1; 1]", "(1 + lambda + rho) [-1; 1]", {"where": PAIR}),
    ("eig(M)", "1 + lambda ± rho", "1 ± rho", {"where": PAIR}),
    ("E[betahat]", "beta", "0", {"where": MODEL}),
    ("Var(betahat)", "sigma^2 (X'X)^-1", "(X'X)^-1", {"where": MODEL}),
    ("E ||Y - H Y||^2", "(n - p) sigma^2", "n sigma^2", {"where": MODEL}),
    ("E[betahat^ridge] - beta", "-lambda (X'X + lambda I)^-1 beta", "0", {"where": MODEL | RIDGE}),
    ("X'X/sigma^2 + I/tau^2", "(X'X + lambda I)/sigma^2", "X'X + lambda I", {}),
    ("exp(-50 ||Y||^2)", "prod_i exp(-50 Y_i^2)", "exp(-51 ||Y||^2)", {}),
    ("log(z^2)", "2 log|z|", "2 log z", {}),
    ("sum_i wi Hij", "(H w)_j", "sum_i wi Hii", {}),
    ("||beta||_1", "sum_j |beta_j|", "||beta||_2", {}),
    ("lgamma(lambda + 1)", "log(lambda Gamma(lambda))", "lgamma(lambda)", {}),
    ("d/deta log(1 + e^eta)", "1/(1 + e^-eta)", "1/(1 + e^eta)", {}),
    ("X'X", "I", "0", {"symbols": {"X": "orthonormal n p"}}),
    ("X'(XX')^-1 X X'", "X'", "(X'X)^-1 X'XX'", {"symbols": {"p": "size > n"}}),
    ("rank(X)", "p - 1", "p", {"symbols": {"X": "matrix n p deficient"}}),
    ("sum_i u_i", "n", "0", {"where": {"u_i": "1 + w_i - wbar"}}),
    ("||X(betahat_del - betahat)||^2", "r_i^2 h_ii/(1 - h_ii)^2", "r_i^2 h_ii", {"where": COOK}),
    ("X[i, :] (X'X)^-1 X[i, :]'", "e_i' H e_i", "e_i' H e_j", {}),
    ("beta_0 + beta_1", "beta_1 + beta_0", "beta_0", {"question": "ridge_bias_first"}),
]


@pytest.mark.parametrize(("left", "true", "false", "keywords"), LINKS)
def test_a_true_step_holds_and_a_false_one_does_not(left, true, false, keywords):
    good, bad = sl.derive(left, true, **keywords), sl.derive(left, false, **keywords)
    assert good.ok, good
    assert [step.status for step in bad.steps] == ["start", "false"], bad
    assert "does not follow" in repr(bad)
    assert "does not follow" not in repr(good)


def test_a_student_finds_the_first_false_line():
    working = sl.derive(
        r"""
        (Y - X\beta)'(Y - X\beta)
        = Y'Y - Y'X beta - beta'X'Y +
            beta'X'X beta                 # expand
        = Y'Y - beta'X'Y + beta'X'X beta  # collect
        = Y'Y - beta'X'(Y - X beta)
        """
    )
    assert working.first_false == 3
    assert [step.status for step in working.steps] == ["start", "follows", "false", "follows"]
    assert (working.steps[1].reason, working.steps[2].mistake) == ("expand", "factor")


def test_an_unreadable_line_raises_nothing_and_leaves_the_next_unchecked():
    working = sl.derive("H", "X(X'X", "H'", "H")
    assert [step.status for step in working.steps] == [
        "start",
        "unreadable",
        "unchecked",
        "follows",
    ]
    assert repr(working).startswith("Line 2 cannot be read.")
    assert not working


def test_one_line_may_hold_a_whole_chain():
    assert sl.derive("0 <= h_ii^2 <= h_ii <= 1").ok
    assert not sl.derive("H = H' = C").ok


def test_reasons_stay_text():
    reason = "<img src=x> | *b* [a](b) $x$ \\(y\\) does not follow"
    working = sl.derive("H", ("H'", reason))
    row = working._repr_markdown_().splitlines()[-1]
    assert row.count("|") == 4
    assert row.count("$") == 2
    assert not any(mark in row for mark in ("<img", "*", "[", "\\("))
    assert "does not follow" not in repr(working)


def test_steps_are_typeset_singly_in_the_order_written():
    steps = sl.derive("(w'w)/2 + sum_i g_i", ">= 0").steps
    assert [step.latex for step in steps] == [r"\frac{w^{\top} w}{2} + \sum_{i} g_{i}", r"\ge 0"]


def test_an_expectation_that_cannot_be_exact_is_refused():
    assert "cannot be read" in repr(sl.derive("E[exp(epsilon_1)]", "1"))


@pytest.mark.parametrize(
    ("keywords", "named"),
    [
        ({"symbols": {"q": "tensor"}}, "q is declared"),
        ({"where": {"G": "X X"}}, "definition of G"),
        ({"where": {"F": "G", "G": "F"}}, "circle"),
        ({"question": "no_such"}, "no_such"),
    ],
)
def test_faulty_notation_is_named(keywords, named):
    with pytest.raises(ValueError, match=named):
        sl.derive("1", "1", **keywords)
