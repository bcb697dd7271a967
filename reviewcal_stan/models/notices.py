"""What a model may have to say of itself on these reviews."""

from ..support import CHECK, DETAIL, Kind

FELL_BACK = Kind(
    "fell back",
    CHECK,
    "Too few papers have two reviews to compare reviewers with each other, so no bias was removed.",
    "If the papers were dealt to reviewers at random, {--model:hierarchical} can learn biases from "
    "their averages.",
    is_general=True,
)
UNUSED_COVARIATE = Kind(
    "unused covariate",
    CHECK,
    "The model {model!q} does not use the covariate {name!q}.",
    "A .stan file of your own can, with `vector[n_reviews] {variable};` in its data.",
)
RAISED_SHAPE = Kind(
    "raised shape",
    DETAIL,
    "One reviewer has {load} reviews, so Jensen's mode does not exist at alpha = {shape:g}. alpha "
    "was raised to {raised:g}, and the scale to {scale:.4g} to keep the prior's mode.",
)
NO_Z_SCORE = Kind(
    "no z-score",
    DETAIL,
    "{count:#reviewer} had one review, or gave one score throughout. Such a review has no z-score, "
    "and counts as exactly average, however high or low it was.",
)
ALPHA = Kind(
    "alpha", DETAIL, "alpha is {mean:.2f} (90% interval {low:.2f} to {high:.2f}), so {meaning}."
)
ALPHA_AT_MODE = Kind(
    "alpha at the mode",
    DETAIL,
    "alpha is {mode:.2f}. Taken at face value, with no interval, {meaning}.",
)
OUTLIER_RATE = Kind(
    "outlier rate",
    DETAIL,
    "About {mean:.1%} of reviews look unrelated to their paper (90% interval {low:.1%} to "
    "{high:.1%}).",
)
ROUNDED = Kind("rounded", DETAIL, "The ordinal model rounded the scores to steps of {step:g}.")
OWN_NUMBERS = Kind(
    "own numbers",
    DETAIL,
    "The program's own numbers, with 90% intervals: {figures}. These are on its scale of ten "
    "points where higher is better, on which one point is {unit:+.3g} in your scores. Qualities, "
    "biases, paper_sd, bias_sd and noise_sd are in the units of your scores.",
)
LACKING = Kind("lacking", DETAIL, "Left out, for lack of {variable}: {what}.")
