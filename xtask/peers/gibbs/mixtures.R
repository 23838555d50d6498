# Samples a mixture of two components with JAGS. Every block has a conjugate sampler.
# Usage: mixtures.R poisson|normal|bivariate DATA DRAWS CHAINS CORES SEED
# Reads and writes little-endian doubles, and prints [seconds, values in a draw].
suppressMessages(library(rjags))

arguments <- commandArgs(trailingOnly = TRUE)
program <- arguments[1]
y <- readBin(arguments[2], "double", file.size(arguments[2]) / 8, endian = "little")
chains <- as.integer(arguments[4])
cores <- min(chains, as.integer(arguments[5]))
seed <- as.integer(arguments[6])
WARMUP <- 100
DRAWS <- 1000

labels <- "weight ~ ddirch(c(1, 1))
           for (i in 1:n) { z[i] ~ dcat(weight) }"
programs <- list(
  poisson = list(
    monitored = c("rate", "weight"),
    code = "for (k in 1:2) { rate[k] ~ dgamma(1, 1) }
            for (i in 1:n) { y[i] ~ dpois(rate[z[i]]) }"),
  normal = list(
    monitored = c("mean", "variance", "weight"),
    code = "for (k in 1:2) {
              mean[k] ~ dnorm(3.5, 1 / 3.5^2)
              precision[k] ~ dgamma(1, 0.1)
              variance[k] <- 1 / precision[k]
            }
            for (i in 1:n) { y[i] ~ dnorm(mean[z[i]], precision[z[i]]) }"),
  bivariate = list(
    monitored = c("mean", "covariance", "weight"),
    data = list(centre = c(3.5, 70), vague = diag(1 / c(3.5, 50)^2), scale = diag(c(0.3, 100))),
    code = "for (k in 1:2) {
              mean[k, 1:2] ~ dmnorm(centre, vague)
              precision[k, 1:2, 1:2] ~ dwish(scale, 3)
              covariance[k, 1:2, 1:2] <- inverse(precision[k, , ])
            }
            for (i in 1:n) { y[i, ] ~ dmnorm(mean[z[i], ], precision[z[i], , ]) }"))
chosen <- programs[[program]]
if (program == "bivariate") y <- matrix(y, ncol = 2)

# The chains start in the posterior's main mode, with the components in rising order.
first <- as.matrix(y)[, 1]
start <- list(z = 1 + (first > mean(first)))
centres <- apply(as.matrix(y), 2, tapply, start$z, mean)
start[[chosen$monitored[1]]] <- unname(drop(centres))

run_chain <- function(chain) {
  random <- list(.RNG.name = "base::Mersenne-Twister", .RNG.seed = 100 * seed + chain)
  model <- jags.model(
    textConnection(paste("model {", labels, chosen$code, "}", sep = "\n")),
    c(list(y = y, n = NROW(y)), chosen$data), c(start, random), n.adapt = 0, quiet = TRUE)
  began <- Sys.time()
  update(model, WARMUP, progress.bar = "none")
  draws <- jags.samples(model, chosen$monitored, DRAWS, progress.bar = "none")
  seconds <- as.numeric(Sys.time() - began, units = "secs")
  values <- lapply(draws[chosen$monitored], matrix, ncol = DRAWS)
  list(seconds = seconds, values = do.call(rbind, values))
}

# Each core takes its chains in turn, and the slowest core sets the time. Compiling is left out.
runs <- parallel::mclapply(seq_len(chains), run_chain, mc.cores = cores)
for (run in runs) if (inherits(run, "try-error")) stop(run)
seconds <- max(tapply(sapply(runs, `[[`, "seconds"), seq_len(chains) %% cores, sum))
writeBin(unlist(lapply(runs, `[[`, "values")), arguments[3], endian = "little")
cat(sprintf("[%f, %d]\n", seconds, nrow(runs[[1]]$values)))
