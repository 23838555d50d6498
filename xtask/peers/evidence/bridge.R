# Free energies by bridgesampling, from CmdStan's draws.
#
# Usage: Rscript bridge.R MODEL METHOD DATA ROWS DRAWS COUNT WIDTH
# DATA holds a matrix of ROWS rows, by columns. DRAWS holds runs of COUNT draws of WIDTH values.
# Prints the free energy and the seconds of each run, as JSON.

suppressMessages(library(bridgesampling))

arguments <- commandArgs(trailingOnly = TRUE)
numbers <- function(path) readBin(path, "double", file.size(path) / 8, endian = "little")
data <- matrix(numbers(arguments[3]), as.integer(arguments[4]))
count <- as.integer(arguments[6])
width <- as.integer(arguments[7])
runs <- matrix(numbers(arguments[5]), count * width)

# The coordinates are the logs of the sorted rates, and the log ratios of their weights.
mixture <- function() {
  k <- width / 2
  value <- data[, 1]
  frequency <- data[, 2]
  # Sorted rates cover one labelling in K!, which the user has to know and add.
  by_hand <- lfactorial(k)
  constant <- by_hand + lgamma(k) - sum(frequency * lfactorial(value))
  list(
    unconstrain = function(draws) {
      rates <- draws[, 1:k]
      ranked <- order(row(rates), rates)
      sorted <- function(values) matrix(values[ranked], ncol = k, byrow = TRUE)
      weights <- sorted(draws[, -(1:k)])
      log(cbind(sorted(rates), weights[, -k] / weights[, k]))
    },
    log_posterior = function(x, data) {
      rate <- exp(x[1:k])
      if (is.unsorted(rate)) return(-Inf)
      weight <- c(exp(x[-(1:k)]), 1)
      weight <- weight / sum(weight)
      mass <- exp(tcrossprod(value, log(rate))) %*% (weight * exp(-rate))
      sum(frequency * log(mass)) - sum(rate) + sum(x[1:k]) + sum(log(weight)) + constant
    }
  )
}

logistic <- function() {
  signed <- data[, 1:width] * (2 * data[, width + 1] - 1)
  list(
    unconstrain = identity,
    log_posterior = function(x, data) {
      sum(dnorm(x, 0, 10, log = TRUE)) - sum(log1p(exp(-signed %*% x)))
    }
  )
}

model <- list(mixture = mixture, logistic = logistic)[[arguments[1]]]()

estimate <- function(run) {
  set.seed(run)
  start <- Sys.time()
  draws <- model$unconstrain(matrix(runs[, run], count, byrow = TRUE))
  colnames(draws) <- paste0("x", seq_len(ncol(draws)))
  unbounded <- setNames(rep(Inf, ncol(draws)), colnames(draws))
  bridge <- bridge_sampler(
    draws,
    log_posterior = model$log_posterior, data = NULL, lb = -unbounded, ub = unbounded,
    method = arguments[2], silent = TRUE
  )
  seconds <- as.numeric(Sys.time() - start, units = "secs")
  sprintf('{"value": %.12g, "seconds": %.6g}', -bridge$logml, seconds)
}

invisible(estimate(1)) # Loads and compiles what the timed runs use.
cat("[", paste(sapply(seq_len(ncol(runs)), estimate), collapse = ", "), "]\n")
