// The default model, stage 1. Quality has no prior, so only differences within a paper inform the
// reviewers' parameters. Stage 2 shrinks these qualities towards their common mean. It needs their
// whole posterior, so it follows in Python when `two_stage` asks: see docs/models.md.
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  vector[n_reviews] score;  // ten points, higher is better
  vector<lower=0>[n_reviews] confidence;  // all 1 where there is none
  int<lower=1> n_panels;  // groups of reviewers who mostly review with each other
  array[n_reviewers] int<lower=1, upper=n_panels> panel;
}
transformed data {
  real centre = mean(score);
  real unit = sqrt(mean(square(score - centre)));
  vector[n_reviews] relative_confidence = confidence / quantile(confidence, 0.5);
  vector[n_papers] paper_load = zeros_vector(n_papers);
  vector[n_panels] panel_size = zeros_vector(n_panels);
  for (i in paper) paper_load[i] += 1;
  for (k in panel) panel_size[k] += 1;
}
parameters {
  vector[n_papers] quality;
  vector[n_reviewers] own_bias, stretch_z;
  vector[n_panels] leniency_z;
  vector<lower=0>[n_reviewers] reviewer_precision;  // a factor near 1
  real<lower=0> bias_sd, stretch_sd, leniency_sd, base_precision;
  real<lower=10, upper=500> reviewer_similarity;
  real confidence_power;
}
transformed parameters {
  vector[n_panels] panel_z = zeros_vector(n_panels);  // the mean of its reviewers' stretch_z
  for (j in 1:n_reviewers) panel_z[panel[j]] += stretch_z[j] / panel_size[panel[j]];
  vector[n_reviewers] stretch = exp(tanh(stretch_sd * (stretch_z - panel_z[panel])));
  vector[n_panels] leniency = leniency_sd * (leniency_z - mean(leniency_z[panel]));
  vector[n_reviewers] bias = own_bias + stretch .* leniency[panel];
  vector[n_reviews] precision = base_precision * reviewer_precision[reviewer]
                                .* relative_confidence .^ confidence_power;
  // score = own bias + stretch * (quality + leniency + noise), about the centre of the scores
  vector[n_reviews] expected = centre + bias[reviewer]
                               + stretch[reviewer] .* (quality[paper] - centre);
}
model {
  bias_sd ~ normal(0, 0.5 * unit);
  stretch_sd ~ normal(0, 0.2);
  leniency_sd ~ normal(0, 0.25 * unit);
  base_precision ~ gamma(1, 0.1 * square(unit));
  reviewer_similarity ~ lognormal(2.3, 1);
  confidence_power ~ normal(0, 0.5);
  reviewer_precision ~ gamma(reviewer_similarity, reviewer_similarity);
  own_bias ~ normal(0, bias_sd);
  stretch_z ~ std_normal();
  leniency_z ~ std_normal();
  target += log(stretch[reviewer]) ./ paper_load[paper];  // flat in each paper's reviewers' points
  score ~ normal(expected, stretch[reviewer] .* inv_sqrt(precision));
}
generated quantities {
  int two_stage = 1;
  vector[n_reviews] score_mean = expected, score_slope = stretch[reviewer];
  vector[n_reviews] score_sd = score_slope .* inv_sqrt(precision);
  vector[n_reviews] log_lik;
  for (n in 1:n_reviews) log_lik[n] = normal_lpdf(score[n] | score_mean[n], score_sd[n]);
}
