data {
  int N;
  int K;
  matrix[N, K] X;
  array[N] int y;
}
parameters {
  vector[K] beta;
}
model {
  beta ~ normal(0, 10);
  y ~ bernoulli_logit_glm(X, 0, beta);
}
