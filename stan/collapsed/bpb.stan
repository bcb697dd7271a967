// The five ../bpb*.stan with quality integrated out (see functions/papers.stan).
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
  vector<lower=0>[n_reviews] confidence;  // all 1 in a model that ignores it
  int<lower=0, upper=1> has_base_precision, has_reviewer_precision, has_alpha;
  vector[2] quality_prior;  // normal: mean, sd
  vector[2] bias_inverse_sd_prior;  // gamma: shape, rate; as are the next three
  vector[2 * has_base_precision] base_precision_prior;
  vector[2 * has_reviewer_precision] reviewer_precision_prior;
  vector[2 * has_alpha] confidence_offset_prior;
  vector[2] bias_inverse_sd_range, confidence_offset_range, alpha_range;  // MAP narrows two
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
}
transformed data {
  int alike = !has_reviewer_precision && !has_alpha && min(confidence) == 1 && max(confidence) == 1;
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
  vector<lower=0>[has_base_precision] base_precision;  // d
  vector<lower=confidence_offset_range[1], upper=confidence_offset_range[2]>[has_alpha]
      confidence_offset;  // e
  vector<lower=alpha_range[1], upper=alpha_range[2]>[has_alpha] alpha;
  vector[n_reviewers] bias_z;  // the biases, standardised
  vector<lower=0>[has_reviewer_precision * n_reviewers] reviewer_precision;  // C_j
}
model {
  vector[n_reviewers] bias = normal_bias_lp(bias_z, inv(bias_inverse_sd), bias_information,
                                            bias_pull);
  bias_inverse_sd ~ gamma(bias_inverse_sd_prior[1], bias_inverse_sd_prior[2]);
  if (has_base_precision) {
    base_precision ~ gamma(base_precision_prior[1], base_precision_prior[2]);
  }
  if (alike) {
    target += scores_given_biases_alike(bias, base_precision[1], quality_precision, squares,
                                        paper_sum, reviewer_sum, paper_load, reviewer_load,
                                        papers_with_load, reviewer, first_review);
  } else {
    vector[n_reviews] precision;
    if (has_reviewer_precision) {
      reviewer_precision ~ gamma(reviewer_precision_prior[1], reviewer_precision_prior[2]);
      precision = reviewer_precision[reviewer] .* confidence;
    } else if (has_alpha) {
      confidence_offset ~ gamma(confidence_offset_prior[1], confidence_offset_prior[2]);
      precision = base_precision[1] * exp(-alpha[1] * log(confidence_offset[1] + confidence));
    } else {
      precision = base_precision[1] * confidence;
    }
    target += scores_given_biases(score - bias[reviewer], precision, quality_mean,
                                  quality_precision, paper, first_review);
  }
}
