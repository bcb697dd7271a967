// Jensen's model (his eqs. 6, 10 and 11): a precision for each reviewer, and no prior on quality.
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  vector[n_reviews] score;  // ten points, higher is better
  vector<lower=0>[n_reviews] confidence;  // all 1 where there is none
}
parameters {
  vector[n_papers] quality;  // p
  vector[n_reviewers] bias;  // b
  vector<lower=0>[n_reviewers] reviewer_precision;  // beta
}
transformed parameters {
  vector[n_reviews] precision = reviewer_precision[reviewer];
}
model {
  reviewer_precision ~ inv_gamma(6, 28);
  bias ~ normal(0, 1);
  score ~ normal(quality[paper] + bias[reviewer], inv_sqrt(precision));
}
generated quantities {
  vector[n_reviews] score_mean = quality[paper] + bias[reviewer];
  vector[n_reviews] score_sd = inv_sqrt(precision);
  vector[n_reviews] log_lik;
  for (n in 1:n_reviews) log_lik[n] = normal_lpdf(score[n] | score_mean[n], score_sd[n]);
}
