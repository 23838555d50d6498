// A regression with one group term, in the usual non-centred form, under a formula's default priors.
data {
  int<lower=1, upper=4> family; // gaussian, student, poisson, negative binomial
  int N;
  int P;
  int J;
  int K;
  vector[N] y;
  matrix[N, P] X;
  matrix[N, K] Z;
  array[N] int group;
  vector[2] intercept_prior;
  vector[P] slope_scales;
  real sigma_rate;
  vector[K] sd_rates;
}
transformed data {
  array[N] int count = to_int(to_array_1d(round(y)));
  row_vector[P] x_means = rep_row_vector(1.0 / N, N) * X;
  row_vector[K] z_means = rep_row_vector(1.0 / N, N) * Z;
  z_means[1] = 0;
  matrix[N, P] Xc = X - rep_matrix(x_means, N);
  matrix[N, K] Zc = Z - rep_matrix(z_means, N);
  matrix[K, K] uncentre = identity_matrix(K);
  uncentre[1] -= z_means;
}
parameters {
  real<offset=intercept_prior[1], multiplier=intercept_prior[2]> centred_intercept;
  vector<multiplier=slope_scales>[P] slopes;
  // A family that lacks one of these leaves it at its prior.
  real<lower=0> sigma;
  real<lower=0> nu;
  real<lower=0> shape;
  vector<lower=0>[K] centred_sd;
  cholesky_factor_corr[K] L;
  matrix[J, K] z;
}
model {
  matrix[J, K] u = z * diag_pre_multiply(centred_sd, L)';
  vector[N] eta = centred_intercept + Xc * slopes + rows_dot_product(Zc, u[group]);
  centred_intercept ~ student_t(3, intercept_prior[1], intercept_prior[2]);
  slopes ~ normal(0, slope_scales);
  sigma ~ exponential(sigma_rate);
  nu ~ gamma(2, 0.1);
  shape ~ lognormal(2, 2.5);
  centred_sd ~ exponential(sd_rates);
  L ~ lkj_corr_cholesky(2);
  to_vector(z) ~ std_normal();
  if (family == 1) y ~ normal(eta, sigma);
  if (family == 2) y ~ student_t(nu, eta, sigma);
  if (family == 3) count ~ poisson_log(eta);
  if (family == 4) count ~ neg_binomial_2_log(eta, shape);
}
generated quantities {
  real intercept = centred_intercept - x_means * slopes;
  matrix[K, K] root = uncentre * diag_pre_multiply(centred_sd, L);
  vector[K] deviations = sqrt(rows_dot_self(root));
  real correlation = dot_product(root[1], root[K]) / (deviations[1] * deviations[K]);
  matrix[J, K] effects = z * root';
}
