// Bayes-Platt-Burges+ (Ge, Welling and Ghahramani, eq. 6): surer reviews are more precise.
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  vector[n_reviews] score;  // ten points, higher is better
  vector<lower=0>[n_reviews] confidence;  // all 1 where there is none
}
parameters {
  vector[n_papers] quality;  // g
  vector[n_reviewers] bias;  // b
  real<lower=0> bias_inverse_sd;  // c
  real<lower=0> base_precision;  // d
}
transformed parameters {
  vector[n_reviews] precision = base_precision * confidence;
}
model {
  bias_inverse_sd ~ gamma(1, 1);
  base_precision ~ gamma(1, 1);
  quality ~ normal(5, 2);
  bias ~ normal(0, inv(bias_inverse_sd));
  score ~ normal(quality[paper] + bias[reviewer], inv_sqrt(precision));
}
generated quantities {
  vector[n_reviews] score_mean = quality[paper] + bias[reviewer];
  vector[n_reviews] score_sd = inv_sqrt(precision);
  vector[n_reviews] log_lik;
  for (n in 1:n_reviews) log_lik[n] = normal_lpdf(score[n] | score_mean[n], score_sd[n]);
}
