// ../jensen.stan with its priors as data, for the optimiser: Jensen's estimate is the joint mode
// in quality, bias and precision (his eq. 14), so here nothing is integrated out.
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  vector[n_reviews] score;  // on a ten-point scale
  vector[1] bias_sd_prior;  // fixed
  vector[2] reviewer_precision_prior;  // inverse gamma: shape, scale
}
parameters {
  vector[n_papers] quality;  // p
  vector[n_reviewers] bias;  // b
  vector<lower=0>[n_reviewers] reviewer_precision;  // beta
}
model {
  bias ~ normal(0, bias_sd_prior[1]);
  reviewer_precision ~ inv_gamma(reviewer_precision_prior[1], reviewer_precision_prior[2]);
  score ~ normal(quality[paper] + bias[reviewer], inv_sqrt(reviewer_precision)[reviewer]);
}
