# Usage: criteria.R FILE JOB DRAWS CHAINS CORES, where FILE holds one column of draws after another.
# Prints the seconds that the job took and its answer: the elpd, or the smallest ESS.

arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[2]
draws <- as.integer(arguments[3])
chains <- as.integer(arguments[4])
cores <- as.integer(arguments[5])
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)

if (job == "diagnostics") {
  dim(values) <- c(draws / chains, chains, length(values) / draws)
  values <- posterior::as_draws_array(values)
} else {
  dim(values) <- c(draws, length(values) / draws)
  invisible(loadNamespace("loo"))
}

seconds <- system.time(answer <- switch(job,
  waic = loo::waic(values)$estimates["elpd_waic", "Estimate"],
  loo = loo::loo(values, r_eff = rep(1, ncol(values)), cores = cores)$estimates["elpd_loo", "Estimate"],
  diagnostics = {
    table <- posterior::summarise_draws(values, posterior::default_convergence_measures(), .cores = cores)
    min(as.numeric(table$ess_bulk), as.numeric(table$ess_tail))
  }
))[["elapsed"]]
cat(sprintf("[%.6f, %.17g]\n", seconds, answer))
