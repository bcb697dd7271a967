// hierarchical.stan without the biases: the yardstick for whether removing them helps.
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  vector[n_reviews] score;  // ten points, higher is better
  vector<lower=0>[n_reviews] confidence;  // all 1 where there is none
}
transformed data {
  real centre = mean(score);
  real unit = sqrt(mean(square(score - centre)));
  vector[n_reviews] relative_confidence = confidence / quantile(confidence, 0.5);
}
parameters {
  vector[n_papers] quality;
  vector<lower=0>[n_reviewers] reviewer_precision;  // a factor near 1
  real quality_mean;
  real<lower=0> paper_sd, base_precision;
  real<lower=10, upper=500> reviewer_similarity;
  real confidence_power;
}
transformed parameters {
  vector[n_reviews] precision = base_precision * reviewer_precision[reviewer]
                                .* relative_confidence .^ confidence_power;
}
model {
  quality_mean ~ normal(centre, unit);
  paper_sd ~ normal(0, unit);
  base_precision ~ gamma(1, 0.1 * square(unit));
  reviewer_similarity ~ lognormal(2.3, 1);
  confidence_power ~ normal(0, 0.5);
  reviewer_precision ~ gamma(reviewer_similarity, reviewer_similarity);
  quality ~ normal(quality_mean, paper_sd);
  score ~ normal(quality[paper], inv_sqrt(precision));
}
generated quantities {
  vector[n_reviews] score_mean = quality[paper];
  vector[n_reviews] score_sd = inv_sqrt(precision);
  vector[n_reviews] log_lik;
  for (n in 1:n_reviews) log_lik[n] = normal_lpdf(score[n] | score_mean[n], score_sd[n]);
}
