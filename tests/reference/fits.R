# Write R's answers for the tests. From the project's root: Rscript tests/reference/fits.R
# Needs conda-forge's r-base, r-glmnet, r-lars, r-mass, r-cardata and r-jsonlite.
suppressMessages({library(glmnet); library(lars); library(MASS)})
converged <- list(thresh = 1e-26, maxit = 1e7)
plain <- function(x) unname(as.matrix(x))

reference <- function(X, y, bundled = TRUE) {
  X <- plain(X)
  n <- nrow(X)
  out <- if (bundled) list() else list(X = X, y = y)
  if (n > ncol(X) + 1) {
    fit <- lm(y ~ X)
    out$lm <- list(coef = unname(coef(fit)), stderr = unname(sqrt(diag(vcov(fit)))),
                   leverage = unname(hatvalues(fit)), cooks = unname(cooks.distance(fit)))
  }
  if (ncol(X) == 1) return(out)

  path <- lars(X, y)
  out$lars <- list(lams = path$lambda, coefs = plain(coef(path)))
  lams <- c(100, 5, 0.1)
  out$lm.ridge <- list(lams = lams, coefs = plain(coef(lm.ridge(y ~ X, lambda = lams))))
  lams <- signif(sd(y) * c(2, 0.6, 0.3, 0.1, 0.03, 0.01), 3)
  folds <- sample(rep_len(1:5, n))
  for (method in c("ridge", "lasso")) {
    cv <- cv.glmnet(X, y, alpha = as.numeric(method == "lasso"), lambda = lams, foldid = folds,
                    control = converged)
    out[[method]] <- list(lams = lams, coefs = t(plain(coef(cv$glmnet.fit))), folds = folds,
                          mean = unname(cv$cvm), stderr = unname(cv$cvsd),
                          lam_min = cv$lambda.min, lam_1se = cv$lambda.1se)
  }
  out$grid <- glmnet(X, y)$lambda[1:3]
  out
}

set.seed(1)
data(diabetes)
wide <- matrix(round(rnorm(18 * 30), 2), 18)
answers <- list(
  swiss = reference(swiss[-1], swiss$Fertility),
  davis = reference(carData::Davis["height"], carData::Davis$weight),
  anscombe = reference(anscombe["x1"], anscombe$y1),
  longley = reference(longley[-7], longley$Employed),
  diabetes = reference(unclass(diabetes$x), diabetes$y),
  # Motor Trend (1974), in R's datasets.
  mtcars = reference(mtcars[-1], mtcars$mpg, bundled = FALSE),
  wide = reference(wide, round(wide[, 1:3] %*% c(3, -2, 1) + rnorm(18), 2)[, 1], bundled = FALSE)
)
packages <- c("base", "glmnet", "lars", "MASS")
versions <- sapply(packages, function(name) as.character(packageVersion(name)), simplify = FALSE)
jsonlite::write_json(list(versions = versions, answers = answers), "tests/reference/fits.json",
                     digits = I(13), auto_unbox = TRUE)
