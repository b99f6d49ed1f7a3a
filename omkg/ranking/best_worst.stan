// Equation 10 of Mohammadi and Rezaei (2020), with 1/w normalised so that it is a distribution.
data {
  int<lower=2> criteria;
  int<lower=1> experts;
  array[experts, criteria] int<lower=1> best_to_other;
  array[experts, criteria] int<lower=1> other_to_worst;
  real<lower=0> shape;
  real<lower=0> rate;
}
parameters {
  simplex[criteria] group;
  real<lower=0> concentration;
  array[experts] simplex[criteria] own;
}
model {
  // The group's prior, Dirichlet(1), is uniform.
  concentration ~ gamma(shape, rate);
  own ~ dirichlet(concentration * group);
  for (k in 1:experts) {
    best_to_other[k] ~ multinomial(inv(own[k]) / sum(inv(own[k])));
    other_to_worst[k] ~ multinomial(own[k]);
  }
}
