"""The R and scikit-learn code that reproduces an analysis from its saved `data.csv`.

The code takes columns by position and their names from that file, so no name is ever part of it.
"""

import html

from .analysis import METHODS, Analysis

DATA_FILE = "data.csv"


class Code(str):
    """Source text that shows itself as it is."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        style = "white-space:pre-wrap;margin:0"
        return (
            f'<pre class="mathjax_ignore tex2jax_ignore" style="{style}">{html.escape(self)}</pre>'
        )


def r_calls(analysis: Analysis) -> Code:
    """Return R code for the OLS table, influence, the choices of λ and the fits at them."""
    lines = [
        "library(glmnet)",
        f'd <- read.csv("{DATA_FILE}", check.names = FALSE, encoding = "UTF-8",',
        '              colClasses = "character", na.strings = NULL)',
        "x <- sapply(d[-(1:3)], as.numeric)",
        "y <- as.numeric(d[[3]])",
        "fold <- as.integer(d[[2]])",
    ]
    if _guarded(analysis):
        lines += [
            "# The file has an apostrophe before any name that a spreadsheet would run.",
            """colnames(x) <- sub("^'([-=+@])", "\\\\1", colnames(x))""",
            """d[[1]] <- sub("^'([-=+@])", "\\\\1", d[[1]])""",
        ]
    if not isinstance(analysis.least_squares, str):
        lines += [
            "",
            "ols <- lm(y ~ x)",
            "estimates <- coef(summary(ols))",
            'rownames(estimates) <- c("intercept", colnames(x))',
            "print(estimates)",
            "cook <- setNames(cooks.distance(ols), d[[1]])",
            "print(head(sort(cook, decreasing = TRUE), 10))",
        ]
    lines += ["", "tight <- list(thresh = 1e-16, maxit = 1e8)  # glmnet's default stops early"]
    if analysis.p == 1:
        lines.append("x <- cbind(x, unused = 0)  # glmnet wants two columns")
    for alpha, method in enumerate(METHODS):
        lams = analysis.errors[method].lams
        lines += [
            "",
            f"lams <- exp(seq(log({lams[0]:.9g}), log({lams[-1]:.9g}), length.out = {len(lams)}))",
            f"{method} <- cv.glmnet(x, y, alpha = {alpha}, lambda = lams, foldid = fold, "
            "control = tight)",
            f"print({method})",
            f"print(coef({method}, s = c({method}$lambda.min, {method}$lambda.1se)))",
        ]
    return Code("\n".join(lines) + "\n")


def python_calls(analysis: Analysis) -> Code:
    """Return scikit-learn code for the fits at the chosen λ, and their cross-validated errors."""
    lines = [
        "import pandas as pd",
        "from sklearn.linear_model import Lasso, LinearRegression, Ridge",
        "from sklearn.pipeline import make_pipeline",
        "from sklearn.preprocessing import StandardScaler",
        "",
        f'd = pd.read_csv("{DATA_FILE}", index_col=0, keep_default_na=False)',
        "fold, y, X = d.iloc[:, 0].to_numpy(), d.iloc[:, 1].to_numpy(), d.iloc[:, 2:].to_numpy()",
        'coefs = pd.DataFrame(index=["intercept", *d.columns[2:]])',
    ]
    if _guarded(analysis):
        lines += [
            "# The file has an apostrophe before any name that a spreadsheet would run.",
            """coefs.index = coefs.index.str.replace("^'([-=+@])", r"\\1", regex=True)""",
        ]
    if not isinstance(analysis.least_squares, str):
        lines += [
            "ols = LinearRegression().fit(X, y)",
            'coefs["OLS"] = [ols.intercept_, *ols.coef_]',
        ]
    lines += [
        "",
        "",
        "def fit(name, lam, X, y):  # lam is glmnet's",
        "    lasso = Lasso(lam, tol=1e-12, max_iter=10**7)",
        '    model = lasso if "lasso" in name else Ridge(lam * len(y) / y.std())',
        "    return make_pipeline(StandardScaler(), model).fit(X, y)",
        "",
        "",
        "chosen = {",
        *(f'    "{name}": {fit.lam:.9g},' for name, fit in analysis.chosen.items()),
        "}",
        "errors = dict.fromkeys(chosen, 0.0)",
        "for name, lam in chosen.items():",
        "    scaler, model = fit(name, lam, X, y)",
        "    coef = model.coef_ / scaler.scale_",
        "    coefs[name] = [model.intercept_ - scaler.mean_ @ coef, *coef]",
        "    for k in set(fold):",
        "        predicted = fit(name, lam, X[fold != k], y[fold != k]).predict(X[fold == k])",
        "        errors[name] += ((y[fold == k] - predicted) ** 2).sum() / len(y)",
        'print(coefs, pd.Series(errors, name="CV error"), sep="\\n")',
    ]
    return Code("\n".join(lines) + "\n")


def _guarded(analysis: Analysis) -> bool:
    names = [*analysis.data.columns, *analysis.data.rows]
    return any(name.startswith(tuple("-=+@")) for name in names)
