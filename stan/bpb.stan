// Bayes-Platt-Burges (Ge, Welling and Ghahramani, eq. 5):
//   score ~ normal(quality + bias, precision = base_precision).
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
  vector[2] quality_prior;  // normal: mean, sd
  vector[2] bias_inverse_sd_prior;  // gamma: shape, rate
  vector[2] base_precision_prior;  // gamma: shape, rate
  vector[2] bias_inverse_sd_range;  // the support; MAP narrows it to hold the value fixed
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
  int<lower=0, upper=1> generate;  // whether to write quality and log_lik
}
transformed data {
  real quality_mean = quality_prior[1];
  real quality_precision = inv_square(quality_prior[2]);
  real squares = dot_self(score - quality_mean);
  vector[n_papers] paper_sum = sum_by_paper(score - quality_mean, first_review);
  vector[n_reviewers] reviewer_sum = zeros_vector(n_reviewers);
  vector[n_reviewers] reviewer_load = zeros_vector(n_reviewers);
  array[n_papers] int paper_load = zeros_int_array(n_papers);
  for (n in 1:n_reviews) {
    reviewer_sum[reviewer[n]] += score[n] - quality_mean;
    reviewer_load[reviewer[n]] += 1;
    paper_load[paper[n]] += 1;
  }
  vector[max(paper_load)] papers_with_load = zeros_vector(max(paper_load));
  for (load in paper_load) {
    papers_with_load[load] += 1;
  }
}
parameters {
  real<lower=bias_inverse_sd_range[1], upper=bias_inverse_sd_range[2]> bias_inverse_sd;  // c
  real<lower=0> base_precision;  // d
  vector[n_reviewers] bias_z;  // the biases, standardised
}
model {
  vector[n_reviewers] bias = normal_bias_lp(bias_z, inv(bias_inverse_sd), bias_information,
                                            bias_pull);
  bias_inverse_sd ~ gamma(bias_inverse_sd_prior[1], bias_inverse_sd_prior[2]);
  base_precision ~ gamma(base_precision_prior[1], base_precision_prior[2]);
  target += scores_given_biases_alike(bias, base_precision, quality_precision, squares, paper_sum,
                                      reviewer_sum, paper_load, reviewer_load, papers_with_load,
                                      reviewer, first_review);
}
generated quantities {
  vector[generate * n_papers] quality;
  vector[generate * n_reviews] log_lik;
  if (generate) {
    vector[n_reviews] calibrated = score
        - bias_at(bias_z, inv(bias_inverse_sd), bias_information, bias_pull)[reviewer];
    vector[n_reviews] precision = rep_vector(base_precision, n_reviews);
    quality = quality_rng(calibrated, precision, quality_mean, quality_precision,
                          first_review);
    log_lik = leave_one_out(calibrated, precision, quality_mean, quality_precision,
                            paper, first_review);
  }
}
