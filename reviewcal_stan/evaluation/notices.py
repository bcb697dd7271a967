"""What a comparison or a prediction may have to say."""

from ..support import CHECK, DETAIL, Kind

BEST_AT_RISK = Kind("best at risk", CHECK, "The first row is not the model to use. {why}")
LONE_REVIEWS = Kind(
    "lone reviews",
    CHECK,
    "Left out: {count:#review}. Under a flat prior on quality, nothing predicts a paper's only "
    "review.",
)
OF_A_MODEL = Kind("of a model", CHECK, "{label}: {says}", "{advice}")
ABOUT_A_MODEL = Kind("about a model", DETAIL, "{label}: {says}")
NEEDS_CMDSTAN = Kind(
    "needs CmdStan", CHECK, "{label} was left out, because it needs CmdStan.", "{cause}"
)
NO_COVARIATES = Kind(
    "no covariates",
    DETAIL,
    "The built-in models do not use covariates. Only a .stan file of yours can.",
)
SMALL_SPLIT = Kind(
    "small split",
    DETAIL,
    "A single split would hold out only {count:#review}, fewer than {least}, so K-fold was used.",
)
SLOW_LOO = Kind(
    "slow LOO", DETAIL, "Refitting point estimates for each review is too slow: K-fold was used."
)
HIGH_K = Kind(
    "high k", DETAIL, "{label}: Pareto k is above {limit} for {count:#review} ({share:.1%})."
)
UNSOUND_LOO = Kind(
    "unsound LOO", DETAIL, "That is over {share:.0%}, so K-fold was used in place of LOO."
)
SCORED = Kind("scored", DETAIL, "Scored on {count:#held-out review}, by {how}.")
NOT_SCORED = Kind(
    "not scored", DETAIL, "Not scored: {count:#review} whose paper has no other review."
)
