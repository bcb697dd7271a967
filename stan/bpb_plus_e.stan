// Bayes-Platt-Burges+e (Ge, Welling and Ghahramani, eq. 9):
//   score ~ normal(quality + bias, precision = base_precision / (e + confidence)^alpha).
// Quality is integrated out; see functions/papers.stan.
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
  vector<lower=0>[n_reviews] confidence;
  vector[2] quality_prior;  // normal: mean, sd
  vector[2] bias_inverse_sd_prior;  // gamma: shape, rate
  vector[2] base_precision_prior;  // gamma: shape, rate
  vector[2] confidence_offset_prior;  // gamma: shape, rate
  vector[2] alpha_prior;  // uniform: low, high
  vector[2] bias_inverse_sd_range;  // the support; MAP narrows it to hold the value fixed
  vector[2] confidence_offset_range;  // likewise
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
  int<lower=0, upper=1> generate;  // whether to write quality and log_lik
}
transformed data {
  real quality_mean = quality_prior[1];
  real quality_precision = inv_square(quality_prior[2]);
}
parameters {
  real<lower=bias_inverse_sd_range[1], upper=bias_inverse_sd_range[2]> bias_inverse_sd;  // c
  real<lower=0> base_precision;  // d
  real<lower=confidence_offset_range[1], upper=confidence_offset_range[2]> confidence_offset;  // e
  real<lower=alpha_prior[1], upper=alpha_prior[2]> alpha;
  vector[n_reviewers] bias_z;  // the biases, standardised
}
model {
  vector[n_reviewers] bias = normal_bias_lp(bias_z, inv(bias_inverse_sd), bias_information,
                                            bias_pull);
  vector[n_reviews] precision = base_precision
                                * exp(-alpha * log(confidence_offset + confidence));
  bias_inverse_sd ~ gamma(bias_inverse_sd_prior[1], bias_inverse_sd_prior[2]);
  base_precision ~ gamma(base_precision_prior[1], base_precision_prior[2]);
  confidence_offset ~ gamma(confidence_offset_prior[1], confidence_offset_prior[2]);
  target += scores_given_biases(score - bias[reviewer], precision, quality_mean,
                                quality_precision, paper, first_review);
}
generated quantities {
  vector[generate * n_papers] quality;
  vector[generate * n_reviews] log_lik;
  if (generate) {
    vector[n_reviews] calibrated = score
        - bias_at(bias_z, inv(bias_inverse_sd), bias_information, bias_pull)[reviewer];
    vector[n_reviews] precision = base_precision
                                * exp(-alpha * log(confidence_offset + confidence));
    quality = quality_rng(calibrated, precision, quality_mean, quality_precision,
                          first_review);
    log_lik = leave_one_out(calibrated, precision, quality_mean, quality_precision,
                            paper, first_review);
  }
}
