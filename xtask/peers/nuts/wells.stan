data {
  int N;
  vector[N] dist;
  vector[N] arsenic;
  vector[N] educ;
  array[N] int switched;
}
transformed data {
  matrix[N, 4] x;
  x[ : , 1] = (dist - mean(dist)) / 100;
  x[ : , 2] = arsenic - mean(arsenic);
  x[ : , 3] = x[ : , 1] .* x[ : , 2];
  x[ : , 4] = educ / 4;
}
parameters {
  real alpha;
  vector[4] beta;
}
model {
  switched ~ bernoulli_logit_glm(x, alpha, beta);
}
