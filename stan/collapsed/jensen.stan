// ../jensen.stan with quality integrated out (see functions/papers.stan).
functions {
  #include functions/papers.stan
  #include functions/reviewers.stan
}
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;  // sorted
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  array[n_papers + 1] int<lower=1> first_review;  // where each paper's reviews start
  vector[n_reviews] score;  // on a ten-point scale
  vector[1] bias_sd_prior;  // fixed
  vector[2] reviewer_precision_prior;  // inverse gamma: shape, scale
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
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
