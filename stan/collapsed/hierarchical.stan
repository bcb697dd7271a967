// ../hierarchical.stan and ../within.stan with quality integrated out (see functions/papers.stan).
functions {
  #include functions/papers.stan
  #include functions/reviewers.stan
}
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;  // sorted
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  array[n_papers + 1] int<lower=1> first_review;  // where each paper's reviews start
  vector[n_reviews] score;  // standardised
  vector<lower=0>[n_reviews] confidence;  // divided by its median
  int<lower=0, upper=1> has_paper_sd;  // 0 makes the prior on quality flat: the `within` model
  int<lower=0, upper=1> has_bias_sd;  // 0 fixes every bias at 0: the `uncalibrated` model
  int<lower=0, upper=1> has_confidence_power;  // 0 when there is no confidence
  vector[2 * has_paper_sd] quality_mean_prior;  // normal: mean, sd
  vector[2 * has_paper_sd] paper_sd_prior;  // normal, cut at 0: mean, sd
  vector[2 * has_bias_sd] bias_sd_prior;  // normal, cut at 0: mean, sd
  vector[2] base_precision_prior;  // gamma: shape, rate
  vector[2] reviewer_similarity_prior;  // lognormal: mean and sd of the log
  vector[2 * has_confidence_power] confidence_power_prior;  // normal: mean, sd
  vector[2] paper_sd_range;  // the support; MAP narrows it to hold the value fixed
  vector[2] bias_sd_range;  // likewise
  vector[2] reviewer_similarity_range;  // likewise
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
}
transformed data {
  vector[n_reviews] log_confidence = log(confidence);
}
parameters {
  vector[has_paper_sd] quality_mean;
  vector<lower=paper_sd_range[1], upper=paper_sd_range[2]>[has_paper_sd] paper_sd;
  vector<lower=bias_sd_range[1], upper=bias_sd_range[2]>[has_bias_sd] bias_sd;
  real<lower=0> base_precision;
  real<lower=reviewer_similarity_range[1], upper=reviewer_similarity_range[2]> reviewer_similarity;
  vector[has_confidence_power] confidence_power;
  vector[has_bias_sd * n_reviewers] bias_z;  // the biases, standardised
  vector[n_reviewers] precision_z;  // sqrt(reviewer_similarity) * log(reviewer_precision)
}
model {
  vector[n_reviewers] reviewer_precision = exp(precision_z / sqrt(reviewer_similarity));
  vector[n_reviews] precision = (base_precision * reviewer_precision)[reviewer];
  vector[n_reviews] calibrated = score;
  if (has_confidence_power) {
    precision = precision .* exp(confidence_power[1] * log_confidence);
    confidence_power ~ normal(confidence_power_prior[1], confidence_power_prior[2]);
  }
  if (has_bias_sd) {
    calibrated = score - normal_bias_lp(bias_z, bias_sd[1], bias_information, bias_pull)[reviewer];
    bias_sd ~ normal(bias_sd_prior[1], bias_sd_prior[2]);
  }
  base_precision ~ gamma(base_precision_prior[1], base_precision_prior[2]);
  reviewer_similarity ~ lognormal(reviewer_similarity_prior[1], reviewer_similarity_prior[2]);
  precision_z ~ scaled_log_gamma(reviewer_similarity);
  if (has_paper_sd) {
    quality_mean ~ normal(quality_mean_prior[1], quality_mean_prior[2]);
    paper_sd ~ normal(paper_sd_prior[1], paper_sd_prior[2]);
    target += scores_given_biases(calibrated, precision, quality_mean[1], inv_square(paper_sd[1]),
                                  paper, first_review) - n_papers * log(paper_sd[1]);
  } else {
    target += scores_given_biases(calibrated, precision, 0.0, 0.0, paper, first_review);
  }
}
