// ../within.stan with quality integrated out (see functions/papers.stan).
//
// A reviewer's whole bias is put together from parts that the scores see separately: the distance
// from their panel's mean, the panel's level, and how much of that level is leniency.
functions {
  #include functions/papers.stan
  #include functions/reviewers.stan

  /** Panel k's reviewers are member[first_member[k] : first_member[k + 1] - 1]. */
  vector sum_by_panel(vector values, data array[] int member, data array[] int first_member) {
    return csr_matrix_times_vector(size(first_member) - 1, size(member), ones_vector(size(member)),
                                   member, first_member, values);
  }

  /**
   * Normal effects less their panel's mean, at z, guided as in functions/reviewers.stan. z has a
   * spare direction for each panel, which is given a standard normal density.
   */
  vector centred_lp(vector z, real spread, data vector information, vector pull,
                    data array[] int panel, data array[] int member,
                    data array[] int first_member) {
    int count = size(first_member) - 1;
    vector[rows(z)] width = inv_sqrt(information + rep_vector(inv_square(spread), rows(z)));
    vector[rows(z)] variance = width .* width;
    vector[rows(z)] free = width .* z + variance .* pull;
    vector[count] total = sum_by_panel(variance, member, first_member);
    vector[count] excess = sum_by_panel(free, member, first_member) ./ total;
    vector[rows(z)] effect = free - variance .* excess[panel];
    target += sum(log(width)) - (rows(z) - count) * log(spread)
              - 0.5 * (dot_self(effect) / square(spread) + sum(log(total))
                       + dot_product(excess .* excess, total));
    return effect;
  }
}
data {
  int<lower=1> n_papers, n_reviewers, n_reviews, n_panels;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  array[n_reviewers] int<lower=1, upper=n_panels> panel;
  array[n_papers + 1] int<lower=1> first_review;  // where each paper's reviews start
  vector[n_reviews] score;  // standardised
  vector<lower=0>[n_reviews] confidence;  // divided by its median
  int<lower=0, upper=1> has_stretch_sd;  // 0 fixes every stretch at 1
  int<lower=0, upper=1> has_leniency_sd;  // 0 fixes every leniency at 0
  int<lower=0, upper=1> has_confidence_power;  // 0 when there is no confidence
  vector[2] bias_sd_prior;  // normal, cut at 0: mean, sd
  vector[2 * has_stretch_sd] stretch_sd_prior;  // likewise
  vector[2 * has_leniency_sd] leniency_sd_prior;  // likewise
  vector[2] base_precision_prior;  // gamma: shape, rate
  vector[2] reviewer_similarity_prior;  // lognormal: mean and sd of the log
  vector[2 * has_confidence_power] confidence_power_prior;  // normal: mean, sd
  vector[2] bias_sd_range;  // the support; MAP narrows it to hold the value fixed
  vector[2] stretch_sd_range;  // likewise
  vector[2] leniency_sd_range;  // likewise
  vector[2] reviewer_similarity_range;  // likewise
  vector<lower=0>[n_reviewers] bias_information;  // helps the sampler; see functions/reviewers.stan
  vector[n_reviewers] bias_pull;  // likewise
  vector[n_reviewers] bias_pull_slope;  // likewise: how the pull changes with the stretch
  vector<lower=0>[n_reviewers] precision_information;  // likewise
  vector[n_reviewers] precision_pull;  // likewise
  vector<lower=0>[n_reviewers] stretch_information;  // likewise
  vector[n_reviewers] stretch_pull;  // likewise
  vector<lower=0>[n_panels] level_information;  // likewise
  vector[n_panels] level_pull;  // likewise
}
transformed data {
  vector[n_reviews] log_confidence = log(confidence);
  real total_log_confidence = sum(log_confidence);
  vector[n_reviewers] load = zeros_vector(n_reviewers);
  vector[n_reviewers] freedom = zeros_vector(n_reviewers);  // the load, less what quality takes up
  for (i in 1:n_papers) {
    for (n in first_review[i]:first_review[i + 1] - 1) {
      load[reviewer[n]] += 1;
      freedom[reviewer[n]] += 1 - inv(first_review[i + 1] - first_review[i]);
    }
  }
  array[n_reviewers] int member = sort_indices_asc(panel);
  array[n_panels] int panel_size = zeros_int_array(n_panels);
  for (k in panel) {
    panel_size[k] += 1;
  }
  array[n_panels + 1] int first_member = cumulative_sum(append_array({1}, panel_size));
  vector[n_panels] inverse_size = inv(to_vector(panel_size));
}
parameters {
  real<lower=bias_sd_range[1], upper=bias_sd_range[2]> bias_sd;
  vector<lower=stretch_sd_range[1], upper=stretch_sd_range[2]>[has_stretch_sd] stretch_sd;
  vector<lower=leniency_sd_range[1], upper=leniency_sd_range[2]>[has_leniency_sd] leniency_sd;
  real steady_precision;  // log(base_precision) - 1 / reviewer_similarity, which the data pin down
  real<lower=reviewer_similarity_range[1], upper=reviewer_similarity_range[2]> reviewer_similarity;
  vector[has_confidence_power] confidence_power;
  vector[n_reviewers] bias_z;  // each bias's distance from its panel's mean, standardised
  vector[n_reviewers] precision_z;  // the logarithms of reviewer_precision, standardised
  vector[has_stretch_sd * n_reviewers] stretch_z;
  vector[n_panels] level_z;  // a panel's leniency plus its mean own bias, standardised
  vector[has_leniency_sd * n_panels] leniency_z;  // its leniency, given that level
}
transformed parameters {
  real base_precision = exp(steady_precision + inv(reviewer_similarity));
  jacobian += log(base_precision);
}
model {
  vector[n_reviewers] log_factor = log_gamma_factor_lp(precision_z, reviewer_similarity,
                                                       precision_information, precision_pull);
  vector[n_reviews] weight = exp(log_factor)[reviewer];  // precision, over the base precision
  base_precision ~ gamma(base_precision_prior[1], base_precision_prior[2]);
  reviewer_similarity ~ lognormal(reviewer_similarity_prior[1], reviewer_similarity_prior[2]);
  bias_sd ~ normal(bias_sd_prior[1], bias_sd_prior[2]);
  if (has_confidence_power) {
    weight = weight .* exp(rep_vector(confidence_power[1], n_reviews) .* log_confidence);
    target += 0.5 * confidence_power[1] * total_log_confidence;
    confidence_power ~ normal(confidence_power_prior[1], confidence_power_prior[2]);
  }

  vector[n_reviewers] stretch = ones_vector(n_reviewers);
  if (has_stretch_sd) {
    vector[n_reviewers] log_stretch = tanh(centred_lp(stretch_z, stretch_sd[1], stretch_information,
                                                      stretch_pull, panel, member, first_member));
    stretch = exp(log_stretch);
    target += -dot_product(freedom, log_stretch);
    stretch_sd ~ normal(stretch_sd_prior[1], stretch_sd_prior[2]);
  }

  vector[n_panels] own_variance = square(bias_sd) * inverse_size;
  vector[n_panels] variance = own_variance + dot_self(leniency_sd);
  vector[n_panels] width = inv_sqrt(level_information + inv(variance));
  vector[n_panels] level = width .* (level_z + width .* level_pull);
  vector[n_panels] leniency = zeros_vector(n_panels);
  level ~ normal(0, sqrt(variance));
  target += sum(log(width));
  if (has_leniency_sd) {
    vector[n_panels] share = square(leniency_sd[1]) ./ variance;
    leniency = share .* level + sqrt(share .* own_variance) .* leniency_z;
    leniency_z ~ std_normal();
    leniency_sd ~ normal(leniency_sd_prior[1], leniency_sd_prior[2]);
  }

  vector[n_reviewers] own_bias = (level - leniency)[panel]
      + centred_lp(bias_z, bias_sd, bias_information, bias_pull + bias_pull_slope .* stretch, panel,
                   member, first_member);
  vector[n_reviewers] inverse = inv(stretch);
  vector[n_reviews] calibrated = score .* inverse[reviewer]
                                 - (own_bias .* inverse + leniency[panel])[reviewer];
  target += 0.5 * dot_product(load, log_factor)
            + scores_given_weights(calibrated, weight, base_precision, 0, first_review);
}
