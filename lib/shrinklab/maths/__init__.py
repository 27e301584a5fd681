"""The derivations as functions, one topic a file, on numpy and scipy alone.

Read the methods first: `least_squares`, `leverage`, `ridge_regression`, `lasso_regression`,
`cross_validation` and `bayes`. They stand on `conventions` (what λ means), `centring` (the
intercept) and `factorisations` (QR and the SVD). `inputs` and `labels` take data in; `results`
and `table` show what comes out.
"""
