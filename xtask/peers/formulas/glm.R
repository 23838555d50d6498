# Writes tests/reference/regression/glm.csv: R's maximum likelihood fits of some formulas.
# Usage, from the root: Rscript xtask/peers/formulas/glm.R

trial <- read.csv("xtask/data/epilepsy.csv")
cases <- list(
  gaussian = c(
    "seizures ~ treatment * age + poly(baseline, 3)",
    "seizures ~ 0 + age + treatment + factor(visit)",
    "seizures ~ treatment * factor(visit) - 1",
    "seizures ~ treatment / age + factor(visit):baseline",
    "seizures ~ age:treatment + age:factor(visit)",
    "seizures ~ (treatment + age + visit)^2 - age:visit",
    "seizures ~ 0 + treatment:factor(visit)",
    "sqrt(seizures) ~ scale(age) + I(-baseline^2 / 4 + 2^-visit) + I(age >= 30)",
    "seizures ~ poly(age, 2, raw = TRUE):treatment + offset(baseline / 4)"
  ),
  poisson = "seizures ~ treatment + log(age) + offset(log(baseline)) + offset(visit / 10)",
  binomial = c("cbind(seizures, baseline) ~ treatment + age", "I(seizures > 4) ~ treatment + log2(baseline)")
)
rows <- NULL
for (family in names(cases)) for (formula in cases[[family]]) {
  fit <- glm(as.formula(formula), family, trial, control = list(epsilon = 1e-14))
  rows <- rbind(rows, data.frame(family, formula, term = names(coef(fit)), estimate = coef(fit),
                                 error = sqrt(diag(vcov(fit))), log_likelihood = c(logLik(fit))))
}
write.csv(rows, "tests/reference/regression/glm.csv", row.names = FALSE)
