data {
  int K;
  // Equal counts are merged into one row with a frequency.
  int M;
  vector[M] value;
  vector[M] frequency;
}
parameters {
  vector<lower=0>[K] rate;
  simplex[K] weight;
}
model {
  vector[K] log_rate = log(rate);
  vector[K] shift = log(weight) - rate;
  rate ~ exponential(1);
  for (m in 1 : M) {
    target += frequency[m] * log_sum_exp(shift + value[m] * log_rate);
  }
}
