// The reviewers' parameters, in coordinates that are easy to sample.
//
// `information` and `pull` are a rough normal likelihood of each bias: its precision, and that
// times its mean. They change no posterior. They only make z nearly standard normal whatever
// bias_sd is. With both 0, bias = bias_sd * z: the usual non-centred form.

/** The biases at z. It adds bias ~ normal(0, bias_sd) and the change of variables to the target. */
vector normal_bias_lp(vector z, real bias_sd, data vector information, data vector pull) {
  vector[rows(z)] width = inv_sqrt(information + inv_square(bias_sd));
  vector[rows(z)] bias = width .* (z + width .* pull);
  target += sum(log(width)) - rows(z) * log(bias_sd) - 0.5 * dot_self(bias) / square(bias_sd);
  return bias;
}

/**
 * Log density of z = sqrt(similarity) * log(u), where u ~ gamma(similarity, similarity).
 * It is exact, and close to a standard normal at any similarity, so there is no funnel.
 */
real scaled_log_gamma_lpdf(vector z, real similarity) {
  vector[rows(z)] log_u = z / sqrt(similarity);
  return rows(z) * ((similarity - 0.5) * log(similarity) - similarity - lgamma(similarity))
         + similarity * (sum(log_u) - sum(expm1(log_u)));
}
