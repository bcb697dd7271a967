"""What a rule, its tables and the decisions may have to say."""

from ..support import CHECK, DETAIL, Kind

TIED = Kind(
    "tied",
    CHECK,
    "The reviews cannot say on which side of the cut {papers:6} belong, so the list goes by id and "
    "leaves out any exactly on a threshold.",
    "Decide those yourself.",
)
UNSETTLED = Kind("unsettled", CHECK, "These are left to you, since {cause}: {papers:12}.")
LEFTOVERS = Kind(
    "leftovers",
    DETAIL,
    "{count:#paper} flagged 'leftover money', the lowest of them ranked {rank:,} of {papers:,}: "
    "better papers cost more than was left.",
)
BEYOND_THE_SCALE = Kind(
    "beyond the scale",
    DETAIL,
    "For {count:#paper} the interval of quality passes an end of the scale ({ends}). Read such a "
    "figure as 'at the very end'.",
)
MISFIT = Kind(
    "misfit",
    DETAIL,
    "Reviewers use some scores far more often, or less, than this model expects. Treat its figures "
    "as rough, and look at the scores themselves in close cases.",
)
NO_CHANCES = Kind(
    "no chances",
    CHECK,
    "A point estimate has no uncertainty, so there are no probabilities, groups, lottery or tags.",
    "For those, fit with {--model:within} {--method:auto}.",
)
SCORE_AS_PLACES = Kind(
    "score as places",
    CHECK,
    "{given} was taken as {places:#place}.",
    "To accept all that are better than that score, use {--threshold:{score}}.",
)

PANELS_COMPETE = Kind(
    "panels compete",
    CHECK,
    "{count:,} panels share too few reviews to tell a lenient one from a strong one, and some "
    "places hang on that.",
    "{remedy}",
    is_general=True,
)

UNMATCHED_DETAILS = Kind(
    "unmatched details", CHECK, "The details: {count:#paper} {what}: {papers:8}."
)
UNKNOWN_WITHDRAWALS = Kind(
    "unknown withdrawals",
    CHECK,
    "The decisions withdraw papers that are not among the reviews: {papers:8}. If an id is "
    "misspelt, its paper still competes.",
)
REWRITTEN_IDS = Kind(
    "rewritten ids",
    CHECK,
    "{table} has ids that could be another paper's, as a spreadsheet rewrites it: {pairs}. Each "
    "was taken as the first.",
    "If that is wrong, format the column of ids as text, and enter them again.",
)
UNKNOWN_CONFLICTS = Kind(
    "unknown conflicts",
    CHECK,
    "The conflicts name papers that are not among the reviews: {papers:8}.",
)
SEVERAL_PEOPLE = Kind(
    "several people",
    CHECK,
    "In the conflicts, {names:3} was taken as one person.",
    "If that is several, their pages are not safe to send: give each a row.",
)
FURTHER_PEOPLE = Kind(
    "further people",
    CHECK,
    "In the conflicts, the column {column!q} was not read.",
    "If it names further people, their pages are not safe to send: give each a row.",
)
NO_LONGER_LISTED = Kind(
    "no longer listed",
    CHECK,
    "There are decisions on papers that are no longer among the reviews: {papers:8}. They take no "
    "place and no money.",
)
DECISIONS_CHANGED = Kind(
    "decisions changed", CHECK, "The decisions that were given overrule earlier ones on {papers}."
)
DECISIONS_STAND = Kind(
    "decisions stand",
    CHECK,
    "The decisions that were given on {papers} have been changed since, and the later ones stand.",
    "To go back to one, record it again.",
)
DISPLACED = Kind(
    "displaced",
    CHECK,
    "Acceptances or a smaller budget have taken the awards of these winners of the lottery: "
    "{papers}.",
)
OTHER_ENTRANTS = Kind(
    "other entrants",
    DETAIL,
    "The draw stands. By this fit, a new one would have other entrants: {joining} would join, and "
    "{leaving} leave.",
)
