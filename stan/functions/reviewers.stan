/**
 * Log density of z = sqrt(similarity) * log(u), where u ~ gamma(similarity, similarity).
 * It is exact, and close to a standard normal at any similarity, so there is no funnel.
 */
real scaled_log_gamma_lpdf(vector z, real similarity) {
  vector[rows(z)] log_u = z / sqrt(similarity);
  return rows(z) * ((similarity - 0.5) * log(similarity) - similarity - lgamma(similarity))
         + similarity * (sum(log_u) - sum(expm1(log_u)));
}
