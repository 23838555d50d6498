data {
  int N;
  vector[N] y;
}
parameters {
  ordered[2] mu;
  vector<lower=0>[2] sigma;
  real<lower=0, upper=1> theta;
}
model {
  // Whole vectors at a time, where log_mix would take one row at a time.
  vector[N] first = log(theta / sigma[1]) - 0.5 / square(sigma[1]) * square(y - mu[1]);
  vector[N] second = log((1 - theta) / sigma[2]) - 0.5 / square(sigma[2]) * square(y - mu[2]);
  mu ~ normal(0, 2);
  sigma ~ normal(0, 2);
  theta ~ beta(5, 5);
  target += sum(first) + sum(log1p_exp(second - first));
}
