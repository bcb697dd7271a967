// Jensen's model (eqs. 6, 10 and 11), with a flat prior on quality:
//   score ~ normal(quality + bias, precision = reviewer_precision).
// Quality is integrated out; see functions/papers.stan. His own estimate is jensen_map.stan.
functions {
  #include functions/papers.stan
  #include functions/reviewers.stan
}
data {
  int<lower=1> n_papers;
  int<lower=1> n_reviewers;
  int<lower=1> n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;  // sorted
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  array[n_papers + 1] int<lower=1> first_review;  // where each paper's reviews start
  vector[n_reviews] score;  // on a ten-point scale
  vector[1] bias_sd_prior;  // fixed
  vector[2] reviewer_precision_prior;  // inverse gamma: shape, scale
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
  int<lower=0, upper=1> generate;  // whether to write quality and log_lik
}
parameters {
  vector[n_reviewers] bias_z;  // the biases, standardised
  vector<lower=0>[n_reviewers] reviewer_precision;  // beta
}
model {
  vector[n_reviewers] bias = normal_bias_lp(bias_z, bias_sd_prior[1], bias_information, bias_pull);
  vector[n_reviews] precision = reviewer_precision[reviewer];
  reviewer_precision ~ inv_gamma(reviewer_precision_prior[1], reviewer_precision_prior[2]);
  target += scores_given_biases(score - bias[reviewer], precision, 0.0, 0.0, paper, first_review);
}
generated quantities {
  vector[generate * n_papers] quality;
  vector[generate * n_reviews] log_lik;
  if (generate) {
    vector[n_reviews] calibrated = score
        - bias_at(bias_z, bias_sd_prior[1], bias_information, bias_pull)[reviewer];
    vector[n_reviews] precision = reviewer_precision[reviewer];
    quality = quality_rng(calibrated, precision, 0.0, 0.0, first_review);
    log_lik = leave_one_out(calibrated, precision, 0.0, 0.0, paper, first_review);
  }
}
