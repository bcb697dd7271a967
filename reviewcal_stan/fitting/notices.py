"""What a fit may have to say of the assignment of reviewers, the priors and the history."""

from ..support import CHECK, DETAIL, Kind

MISLED = Kind(
    "misled",
    CHECK,
    "Some reviewers' papers score clearly better than others', as when reviewers keep to topics. "
    "Under {model}, a strong pile can pass for a generous reviewer, and the ranking can be worse "
    "than raw means.",
    "Use {--model:within}, which compares reviewers only on the same papers.",
    is_general=True,
)
ONE_REVIEW_EACH = Kind(
    "one review each",
    CHECK,
    "Every paper has one review, so quality and luck cannot be told apart, and the chances are "
    "rough.",
    "Ask for second reviews.",
    is_general=True,
)
ONE_REVIEWER = Kind(
    "one reviewer", DETAIL, "There is one reviewer, so there is nobody to calibrate against."
)
ONE_PAPER_EACH = Kind(
    "one paper each",
    DETAIL,
    "Every reviewer has one review, so bias and noise cannot be told apart.",
)
PANELS = Kind(
    "panels",
    DETAIL,
    "The papers fall into {count:,} panels that share no reviewer (the largest has "
    "{largest:#paper}). The reviews cannot compare their levels.",
)
FLAGGED = Kind("flagged reviewers", DETAIL, "reviewers.csv flags {count:#reviewer} as {flag!q}.")

PRIOR_FIGHTS = Kind(
    "prior fights",
    CHECK,
    "The prior on {name} fights the data: it expects about {expected:.3g} on the model's scale, "
    "and even so the fit gives {found:.3g}. The intervals may be wrong.",
    "{--prior:{prior}} suits these scores.",
    is_general=True,
)
PRIOR_SHIFTS = Kind(
    "prior shifts",
    CHECK,
    "The prior on quality fights the data: it puts the qualities {shift:.2g} points {side} the raw "
    "means, and the average reviewer's bias at {bias:+.2f}.",
    "{--prior:{prior}} centres it on these scores.",
    is_general=True,
)
AT_A_BOUND = Kind(
    "at a bound", DETAIL, "The posterior of {name} lies against its bound of {end:g}."
)
SLOW = Kind(
    "slow",
    DETAIL,
    "The sampler moved slowly in {names}, so take those figures as rough. The paper qualities have "
    "converged.",
)
NO_CMDSTAN = Kind(
    "no CmdStan",
    DETAIL,
    "Gibbs sampling ran in place of NUTS; the posterior is the same.",
    "{cause}",
)

SAME_ROUND = Kind("same round", DETAIL, "The history holds only this round, which counts once.")
FEW_RETURN = Kind(
    "few return",
    CHECK,
    "The history has only {found:,} of this round's {count:#reviewer}, so it says little of their "
    "biases.",
    "See that both use the same ids.",
)
SPELT_OTHERWISE = Kind(
    "spelt otherwise",
    CHECK,
    "For {count:#reviewer}, the history has an id that differs only in case or spelling, and "
    "counts as someone else.",
    "If they are the same person, use the history's spelling.",
    "If they are the same person, use the history's spelling: {pairs}.",
)
OTHER_RANGE = Kind(
    "other range",
    CHECK,
    "The scores run from {now} in this round, but from {then} in the history.",
    "If the scale has changed, leave that round out.",
)

UNLIKE_RAW_MEANS = Kind(
    "unlike raw means",
    CHECK,
    "These qualities correlate only {correlation:.2f} with the raw means.",
    "See that they run in the direction of the scores, and that the papers are in the order of "
    "their ids as text.",
)
OTHER_UNITS = Kind(
    "other units",
    CHECK,
    "These qualities average {quality:.3g}, and the scores {score:.3g}. Ranks hold on any scale, "
    "but thresholds and explanations need the scores' own.",
    "For draws on the scale of stan_data, pass ten_points=True.",
)
ONE_STAGE = Kind(
    "one stage",
    CHECK,
    "CmdStanPy alone runs only stage 1 of {name}, whose qualities are too far apart to decide by.",
    "For both stages, fit with {--model:{path}}.",
)
