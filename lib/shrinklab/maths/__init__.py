"""The derivations as functions, one topic a file, on numpy and scipy alone.

Each file opens with the mathematics that it carries out. Read the topics in this order:

Least squares
    simple_regression   one line, from sums
    quadratic_forms     βᵀAβ and its gradient
    least_squares       β̂ and its standard errors
    projections         the hat matrix H and the centring matrix C
    leverage            hᵢᵢ and Cook's distance, from one fit
    cooks_distance      the same distance by refitting, and how large it is by chance
Ridge
    ridge_regression    the fit, its path and its leave-one-out errors
    ridge_spectrum      what λ does to each eigenvalue of XᵀX
    ridge_error         bias, variance and mean squared error
The lasso
    lasso_regression    the KKT conditions, and the path from knot to knot
    active_set          the linear algebra between two knots
    sparsity            when a given pattern of signs and zeros is the solution
Choosing λ
    constraints         a penalty λ as a bound s, and back
    cross_validation    the held-out error
Probability
    bayes               the normal prior, whose posterior mean is ridge
    flat_intercept      the same, with an intercept that is not shrunk
    laplace             the Laplace prior, whose posterior mode is the lasso
    exponential_family  the form h(x) exp(ηᵀt(x) − a(η))
    distributions       seven families in that form

They stand on these, which can wait until a topic calls them:

    centring            the intercept, and p + 1 rows that stand in for n
    conventions         what λ means here and in other software
    factorisations      QR and the SVD
    inputs, labels      checking what comes in, and keeping its names
    results, table      what comes out, and how it is shown

X is n × p, and Z is X as a solver sees it. `coef` is one β and `coefs` has a β in each row.
`lam` is one λ (a few functions take several there too), `lams` is a grid, and `sigma2` is σ².
"""
