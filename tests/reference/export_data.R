# Write the bundled data sets. From the project's root: Rscript tests/reference/export_data.R
# Needs conda-forge's r-base, r-lars and r-cardata.
# Each file holds the row names, then the columns of X, then the response.

export <- function(table, name) {
  # 15 digits where they give the number back exactly, otherwise 17.
  exact <- function(x) ifelse(as.numeric(sprintf("%.15g", x)) == x, sprintf("%.15g", x), sprintf("%.17g", x))
  text <- data.frame(row = rownames(table), lapply(table, exact), check.names = FALSE)
  write.csv(text, sprintf("lib/shrinklab/data/bundled/%s.csv", name), row.names = FALSE, quote = FALSE)
}

data(diabetes, package = "lars")
export(swiss[c(2:6, 1)], "swiss")
export(carData::Davis[c("height", "weight")], "davis")
export(longley, "longley")
export(data.frame(unclass(diabetes$x), progression = diabetes$y), "diabetes")
for (k in 1:4) export(anscombe[paste0(c("x", "y"), k)], paste0("anscombe", k))
