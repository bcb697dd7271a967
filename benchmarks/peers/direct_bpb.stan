// The peer to beat: `bpb` written the obvious way, with every quality a parameter, centred
// biases and one loop.
data {
  int<lower=1> n_papers;
  int<lower=1> n_reviewers;
  int<lower=1> n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  vector[n_reviews] score;
}
parameters {
  vector[n_papers] quality;
  vector[n_reviewers] bias;
  real<lower=0> bias_inverse_sd;
  real<lower=0> base_precision;
}
model {
  real noise_sd = inv_sqrt(base_precision);
  quality ~ normal(5, 2);
  bias ~ normal(0, inv(bias_inverse_sd));
  bias_inverse_sd ~ gamma(1, 1);
  base_precision ~ gamma(1, 1);
  for (n in 1:n_reviews) {
    score[n] ~ normal(quality[paper[n]] + bias[reviewer[n]], noise_sd);
  }
}
