# Time glmnet at its default tolerance for fits.py, and print its answers. R's start-up is left out.
if (!requireNamespace("glmnet", quietly = TRUE)) quit()
arguments <- commandArgs(trailingOnly = TRUE)
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)
table <- matrix(values, nrow = as.integer(arguments[2]), byrow = TRUE)
X <- table[, -ncol(table)]
y <- table[, ncol(table)]
folds <- rep_len(1:10, length(y))

best_time <- function(job) {
  times <- c()
  while (sum(times) < 0.5 || length(times) < 4) {
    start <- Sys.time()
    job()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  min(times)
}

cat(best_time(function() glmnet::glmnet(X, y)),
    best_time(function() glmnet::cv.glmnet(X, y, foldid = folds)), "\n")
cv <- glmnet::cv.glmnet(X, y, foldid = folds)
cat(cv$lambda, "\n")
cat(cv$cvm, "\n")
cat(predict(cv, X, s = min(cv$lambda)), "\n")
