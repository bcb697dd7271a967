// ../hierarchical.stan with quality integrated out (see functions/papers.stan).
functions {
  #include functions/papers.stan
  #include functions/reviewers.stan
}
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  array[n_papers + 1] int<lower=1> first_review;  // where each paper's reviews start
  vector[n_reviews] score;  // standardised
  vector<lower=0>[n_reviews] confidence;  // divided by its median
  int<lower=0, upper=1> has_bias_sd;  // 0 fixes every bias at 0: the `uncalibrated` model
  int<lower=0, upper=1> has_confidence_power;  // 0 when there is no confidence
  vector[2] quality_mean_prior;  // normal: mean, sd
  vector[2] paper_sd_prior;  // normal, cut at 0: mean, sd
  vector[2 * has_bias_sd] bias_sd_prior;  // normal, cut at 0: mean, sd
  vector[2] base_precision_prior;  // gamma: shape, rate
  vector[2] reviewer_similarity_prior;  // lognormal: mean and sd of the log
  vector[2 * has_confidence_power] confidence_power_prior;  // normal: mean, sd
  vector[2] paper_sd_range;  // the support; MAP narrows it to hold the value fixed
  vector[2] bias_sd_range;  // likewise
  vector[2] reviewer_similarity_range;  // likewise
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
  vector<lower=0>[n_reviewers] precision_information;  // likewise
  vector[n_reviewers] precision_pull;  // likewise
}
transformed data {
  vector[n_reviews] log_confidence = log(confidence);
  real total_log_confidence = sum(log_confidence);
  vector[n_reviewers] load = zeros_vector(n_reviewers);
  for (n in 1:n_reviews) {
    load[reviewer[n]] += 1;
  }
}
parameters {
  real quality_mean;
  real<lower=paper_sd_range[1], upper=paper_sd_range[2]> paper_sd;
  vector<lower=bias_sd_range[1], upper=bias_sd_range[2]>[has_bias_sd] bias_sd;
  real steady_precision;  // log(base_precision) - 1 / reviewer_similarity, which the data pin down
  real<lower=reviewer_similarity_range[1], upper=reviewer_similarity_range[2]> reviewer_similarity;
  vector[has_confidence_power] confidence_power;
  vector[has_bias_sd * n_reviewers] bias_z;  // the biases, standardised
  vector[n_reviewers] precision_z;  // the logarithms of reviewer_precision, standardised
}
transformed parameters {
  real base_precision = exp(steady_precision + inv(reviewer_similarity));
  jacobian += log(base_precision);
}
model {
  vector[n_reviewers] log_factor = log_gamma_factor_lp(precision_z, reviewer_similarity,
                                                       precision_information, precision_pull);
  vector[n_reviews] weight = exp(log_factor)[reviewer];  // precision, over the base precision
  vector[n_reviewers] bias = zeros_vector(n_reviewers);
  quality_mean ~ normal(quality_mean_prior[1], quality_mean_prior[2]);
  paper_sd ~ normal(paper_sd_prior[1], paper_sd_prior[2]);
  base_precision ~ gamma(base_precision_prior[1], base_precision_prior[2]);
  reviewer_similarity ~ lognormal(reviewer_similarity_prior[1], reviewer_similarity_prior[2]);
  if (has_confidence_power) {
    weight = weight .* exp(rep_vector(confidence_power[1], n_reviews) .* log_confidence);
    target += 0.5 * confidence_power[1] * total_log_confidence;
    confidence_power ~ normal(confidence_power_prior[1], confidence_power_prior[2]);
  }
  if (has_bias_sd) {
    bias = normal_bias_lp(bias_z, bias_sd[1], bias_information, bias_pull);
    bias_sd ~ normal(bias_sd_prior[1], bias_sd_prior[2]);
  }
  target += 0.5 * dot_product(load, log_factor) - n_papers * log(paper_sd)
            + scores_given_weights(score - (bias + quality_mean)[reviewer], weight, base_precision,
                                   inv_square(paper_sd), first_review);
}
