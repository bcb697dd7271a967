// Every Gaussian model written directly, with nothing integrated out: the tests' reference.
data {
  int N;
  int P;
  int R;
  array[N] int paper;
  array[N] int reviewer;
  vector[N] y;
  vector[N] C;
  int quality_kind;  // 1 normal(5, 2); 2 flat; 3 learned
  int bias_kind;  // 0 none; 1 sd is 1 / c; 2 sd is 1; 3 half-normal sd
  int base_kind;  // 0 none; 1 gamma(1, 1); 2 gamma(1, 0.1)
  int reviewer_kind;  // 0 none; 1 gamma(1, 1); 2 inverse gamma(6, 28); 3 gamma(k, k)
  int confidence_kind;  // 0 none; 1 C; 2 (e + C)^-alpha; 3 C^power
}
parameters {
  // A parameter that a model lacks keeps a proper prior, and touches nothing else.
  vector[P] quality;
  vector[R] z;
  vector<lower=0>[R] u;
  real mu;
  real<lower=0> sigma_g;
  real<lower=0> spread;
  real<lower=0> d;
  real<lower=10, upper=500> k;
  real<lower=0> e;
  real<lower=-1, upper=1> alpha;
  real power;
}
transformed parameters {
  real sigma_b = bias_kind == 0 ? 0 : bias_kind == 1 ? 1 / spread : bias_kind == 2 ? 1 : spread;
  vector[R] bias = sigma_b * z;
  real noise_sd;
  vector[N] w;
  for (n in 1:N) {
    w[n] = (base_kind ? d : 1) * (reviewer_kind ? u[reviewer[n]] : 1);
    if (confidence_kind == 1) w[n] *= C[n];
    if (confidence_kind == 2) w[n] /= pow(e + C[n], alpha);
    if (confidence_kind == 3) w[n] *= pow(C[n], power);
  }
  noise_sd = sqrt(mean(inv(w)));
}
model {
  mu ~ normal(0, 1);
  sigma_g ~ normal(0, 1);
  if (quality_kind == 1) quality ~ normal(5, 2);
  if (quality_kind == 3) quality ~ normal(mu, sigma_g);
  z ~ normal(0, 1);
  if (bias_kind == 1) spread ~ gamma(1, 1); else spread ~ normal(0, 0.5);
  d ~ gamma(1, base_kind == 2 ? 0.1 : 1);
  k ~ lognormal(2.3, 1);
  if (reviewer_kind == 2) u ~ inv_gamma(6, 28);
  else if (reviewer_kind == 3) u ~ gamma(k, k);
  else u ~ gamma(1, 1);
  e ~ gamma(1, 1);
  power ~ normal(0, 0.5);
  y ~ normal(quality[paper] + bias[reviewer], inv_sqrt(w));
}
