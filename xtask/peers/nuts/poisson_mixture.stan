data {
  int N;
  array[N] int count;
}
transformed data {
  // Equal counts are merged into one row with a frequency.
  int M = max(count) + 1;
  vector[M] value = linspaced_vector(M, 0, M - 1);
  vector[M] frequency = zeros_vector(M);
  for (n in 1 : N) {
    frequency[count[n] + 1] += 1;
  }
}
parameters {
  positive_ordered[2] rate;
  simplex[2] weight;
}
model {
  vector[M] first = log(weight[1]) - rate[1] + log(rate[1]) * value;
  vector[M] second = log(weight[2]) - rate[2] + log(rate[2]) * value;
  rate ~ exponential(1);
  target += dot_product(frequency, first + log1p_exp(second - first));
}
