data {
  int N;
  vector[N] y;
}
transformed data {
  vector[2] first_state = [0.5, 0.5]';
}
parameters {
  simplex[2] theta1;
  simplex[2] theta2;
  positive_ordered[2] mu;
}
model {
  matrix[2, N] emissions;
  for (k in 1 : 2) {
    emissions[k] = -0.5 * square(y - mu[k])';
  }
  mu ~ normal([3, 10], 1);
  target += hmm_marginal(emissions, append_row(theta1', theta2'), first_state);
}
