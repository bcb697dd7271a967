// The robust ordinal model. With probability outlier_rate a review is any grade alike. Otherwise
// it is the grade whose learned thresholds enclose latent_quality + latent_bias + noise.
data {
  int<lower=1> n_papers, n_reviewers, n_reviews;
  array[n_reviews] int<lower=1, upper=n_papers> paper;
  array[n_reviews] int<lower=1, upper=n_reviewers> reviewer;
  vector[n_reviews] score;  // ten points, higher is better
  vector<lower=0>[n_reviews] confidence;  // all 1 where there is none
}
transformed data {
  int n_cells = 0;  // a cell for each distinct score
  vector[n_reviews] grade;
  array[n_reviews] int cell;
  for (n in sort_indices_asc(score)) {
    n_cells += n_cells == 0 || score[n] > grade[n_cells];
    grade[n_cells] = score[n];
    cell[n] = n_cells;
  }
  vector[n_cells - 1] rise = grade[2:n_cells] - grade[1:n_cells - 1];
  vector[n_reviews] relative_confidence = confidence / quantile(confidence, 0.5);
}
parameters {
  vector[n_papers] latent_quality;
  vector[n_reviewers] latent_bias, noise_z;
  real<lower=0> latent_bias_sd, latent_noise_sd, noise_spread;
  real<lower=0, upper=1> outlier_rate;
  real confidence_power;
  simplex[n_cells] cell_share;  // how often a typical reviewer uses each grade
}
transformed parameters {
  vector[n_cells - 1] threshold = sqrt(1 + square(latent_bias_sd) + square(latent_noise_sd))
                                  * inv_Phi(head(cumulative_sum(cell_share), n_cells - 1));
  vector[n_reviews] log_lik;
  {
    vector[n_reviews] centre = latent_quality[paper] + latent_bias[reviewer];
    vector[n_reviews] noise = latent_noise_sd * exp(noise_spread * noise_z[reviewer])
                              ./ relative_confidence .^ (confidence_power / 2);
    vector[n_reviews] inside = Phi((append_row(threshold, 1e4)[cell] - centre) ./ noise)
                               - Phi((append_row(-1e4, threshold)[cell] - centre) ./ noise);
    log_lik = log(outlier_rate / n_cells + (1 - outlier_rate) * inside);
  }
}
model {
  latent_bias_sd ~ normal(0, 0.7);
  latent_noise_sd ~ lognormal(-0.4, 0.7);
  noise_spread ~ normal(0, 0.25);
  outlier_rate ~ beta(1.5, 30);
  confidence_power ~ normal(0, 0.5);
  cell_share ~ dirichlet(rep_vector(2, n_cells));
  latent_quality ~ std_normal();
  latent_bias ~ normal(0, latent_bias_sd);
  noise_z ~ std_normal();
  target += log_lik;
}
generated quantities {
  vector[n_reviews] log_mass = log_lik;  // says that this is a probability, not a density
  vector[n_papers] quality;  // the score expected from an unbiased reviewer of typical noise
  for (i in 1:n_papers) {
    quality[i] = grade[1] + dot_product(rise, Phi((latent_quality[i] - threshold) / latent_noise_sd));
  }
  real total_sd = hypot(1, latent_noise_sd);
  vector[n_reviewers] bias = latent_bias  // in points, at an average paper
      * dot_product(rise, exp(-square(threshold / total_sd) / 2)) / (total_sd * sqrt(2 * pi()));
}
