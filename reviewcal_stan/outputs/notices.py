"""What a run may have to say of its folder."""

from ..support import CHECK, Kind

EDITED = Kind("edited", CHECK, "{name} had been changed, so that version is kept as {path}.")
DAMAGED = Kind("damaged", CHECK, "{name} was damaged, so that version is kept as {path}.")
ANOTHER_FIT = Kind(
    "another fit",
    CHECK,
    "The other files in {folder} describe another fit.",
    "`export` renews them.",
)
NO_TAGS = Kind("no tags", CHECK, "No HotCRP tags were written, since the fit has not converged.")
LOST_AWARDS = Kind(
    "lost awards", CHECK, "These had an award in the lottery, and now have none: {papers}."
)
MOVED = Kind(
    "moved",
    CHECK,
    "Paper {paper} is {done}, but has {moved} from rank {then:,} to {now:,}.",
    "To look at it again, record it as reopen.",
)
