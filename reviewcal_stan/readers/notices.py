"""What reading a file may have to say."""

from ..support import CHECK, DETAIL, STOP, Kind

# The file and its layout.
LEGACY_ENCODING = Kind("legacy encoding", DETAIL, "The file was read as Windows-1252.")
SHORT_ROWS = Kind(
    "short rows",
    DETAIL,
    "Rows with fewer cells than the header: {count:,}, first at row {first}. Their last columns "
    "were taken as empty.",
)
OTHER_SHEETS = Kind("other sheets", DETAIL, "Other sheets, not read: {count}.")
SUMMARY_SHEETS = Kind(
    "summary sheets", DETAIL, "Left out: sheets named like a summary or instructions."
)
ROWS_LEFT_OUT = Kind("rows left out", DETAIL, "Left out for their {column!q}: {count:#row}.")
UNREAD_COLUMNS = Kind("unread columns", DETAIL, "", private="Columns not read: {columns:40}.")
AMOUNTS = Kind("amounts", DETAIL, "", private="Kept for a cost or a budget: {columns:40}.")
OTHER_TEXT = Kind("other text", DETAIL, "", private="Taken as other text, not papers: {labels:12}.")
ASSESSORS = Kind("assessors", DETAIL, "", private="Assessors: {names:40}.")
PAPER_COLUMNS = Kind("paper columns", DETAIL, "The papers are the columns {columns:40}.")
LATEST = Kind("latest", DETAIL, "The latest review goes by {basis}.")
ODD_PAPERS = Kind(
    "odd papers",
    STOP,
    "{columns:12} is unlike the other columns, so it may describe the assessor, and be no paper.",
    "If so, add {--ignore:{columns}}.",
)

# Columns.
ODD_ASSESSOR = Kind(
    "odd assessor",
    STOP,
    "One of the assessors {doubt}.",
    private="It is {column!q}. If that is no person, leave it out with {--ignore:{column}}, choose "
    "one of its values with {--where}, or name the columns of a long table with {--reviewer} and "
    "{--score}. If it is a person, add {--confirm-reviewers}.",
)
TWO_IN_A_HEADER = Kind(
    "two in a header",
    STOP,
    "The headers form a grid of {counts}, so each seems to name a judge and a round or a "
    "criterion.",
    private="Then {example!q} is no person. Keep one round with {--ignore:PATTERN}, or split the "
    "header into two rows, with the judge in the lower. If each column is another person, add "
    "{--confirm-reviewers}.",
)
SUMMARY_REVIEWER = Kind(
    "summary reviewer",
    STOP,
    "One reviewer always gives the {figure} of the others' scores.",
    private="It is {name!q}. If those are results, leave them out with {--ignore:{name}} or, in a "
    "table with a review a row, delete their rows. If it is a person, add {--confirm-reviewers}.",
)
ODD_NAMES = Kind(
    "odd names",
    STOP,
    "{alike} of the {count} columns read as assessors are named alike.",
    private="If the others are no people, add {--ignore:{columns}}; if they are, "
    "{--confirm-reviewers}.",
)
NAMES_BESIDE_SCORES = Kind(
    "names beside scores",
    STOP,
    "Each column of scores is taken as one person, but the columns {column!q} seem to say who gave "
    "each score.",
    "If so, drop any {--format}, and add {--reviewer:{column}}.",
)
UNSIGNED_SCORES = Kind(
    "unsigned scores",
    STOP,
    "Not read: {count:#column} of scores with no reviewer's column.",
    private="If {columns:12} holds a further reviewer's, add a column with their name, and head "
    "the two like the other pairs. If not, add {--ignore:{columns}}.",
)
ONE_CRITERION = Kind(
    "one criterion",
    STOP,
    "The score is {score!q} alone.",
    "If {other!q} is a criterion too, add {--score:{columns}}.",
)
WRONG_TOTAL = Kind(
    "wrong total",
    CHECK,
    "In {count:#row}, {score!q} is not the sum of {columns:12}.",
    "To add them all up, give {--score:{columns}}.",
)
PARTIAL_TOTAL = Kind(
    "partial total",
    CHECK,
    "{score!q} is not the sum of the criteria beside it: it leaves out {omitted:12}.",
    "To add them all up, give {--score:{columns}}.",
)
UNUSED_WEIGHTS = Kind(
    "unused weights",
    CHECK,
    "The unequal weights in {columns:12} are not used, and every score counts alike.",
    "To weight criteria, form the score first, as the project's docs/recipes.md shows.",
)

# Ids.
PLACEHOLDERS = Kind(
    "placeholders",
    STOP,
    "Some {role} ids look like missing values, and each is taken as one {role}.",
    private="Fill in {ids}.",
)
LOOK_ALIKES = Kind(
    "look-alike ids",
    STOP,
    "{count:#pair} of {role} ids differ only in case, spaces, leading zeros or a final .0.",
    private="If a pair is one {role}, spell it one way: {pairs}.",
)
PADDED_IDS = Kind(
    "padded ids",
    CHECK,
    "Kept apart: {count:#pair} of {role} ids that differ only in leading zeros.",
    "If a pair is one {role}, spell it one way.",
    LOOK_ALIKES.private,
)
SELF_RATINGS = Kind(
    "self-ratings",
    CHECK,
    "In {count:#review} the reviewer is the one reviewed. These self-ratings were kept.",
    "To leave them out, empty their scores.",
)
FRESH_REVIEWERS = Kind(
    "fresh reviewers",
    CHECK,
    "Hardly any reviewer appears twice. If these ids are made afresh for each paper, nobody can be "
    "calibrated.",
    "Get an export that says who wrote each review, or add {--confirm-reviewers}.",
)
SOME_NUMBERED = Kind(
    "some numbered",
    STOP,
    "{count} reviewers are only numbered, among others who have names. Each is taken as one "
    "person.",
    private="If {ids:12} are someone else on each paper, give each review an id of its own; if "
    "not, add {--confirm-reviewers}.",
)
SLOTS = Kind(
    "slots",
    STOP,
    "The reviewers look like places on each paper's list of reviews, which have no bias to "
    "correct.",
    private="They are {labels:4}. Get an export that says who wrote each review, or name that "
    "column with {--reviewer}. If each is one and the same person throughout, add "
    "{--confirm-reviewers}.",
)
SIGNATURES = Kind(
    "signatures",
    STOP,
    "The reviewers are OpenReview signatures, which change from paper to paper.",
    private="One is {example!q}. Save notes.json and groups.json with the script in the project's "
    "docs/inputs.md; or, if each is one person throughout, add {--confirm-reviewers}.",
)
PAPERS_RESTART = Kind(
    "papers restart",
    STOP,
    "The same paper ids recur under several values of {column!q}, and each is taken as one paper.",
    "Only if they are other papers, add {--paper:{columns}}.",
)
REVIEWERS_RESTART = Kind(
    "reviewers restart",
    STOP,
    "The same numbered reviewers recur under every {column!q}.",
    "If each has its own people, add {--reviewer:{columns}}; if not, {--confirm-reviewers}.",
)
ASSESSORS_RESTART = Kind(
    "assessors restart",
    STOP,
    REVIEWERS_RESTART.says,
    "If each has its own people, add {--reviewer:{column}} {--format:matrix}; if not, "
    "{--confirm-reviewers}.",
)

# Scores.
STRAY_SCORES = Kind(
    "stray scores",
    STOP,
    "Far from all other scores: {values}, given to {papers:10}.",
    private="{places} Correct a slip or, if that stands for no score, add {--missing:{codes}}. If "
    "it is a score, state the scale with {--scale:LO:HI}.",
)
STRAY_CONFIDENCES = Kind(
    "stray confidences",
    STOP,
    "Far from all other confidences: {values}, for {papers:10}.",
    private="{places} Correct a slip, or empty the cell.",
)
ZEROS = Kind(
    "zeros",
    STOP,
    "{code} is taken as the lowest score in {count:#review}.",
    "If it stands for no score, add {--missing:{code}}; if not, {--scale:{scale}}.",
)
COPIED_SCORES = Kind(
    "copied scores",
    STOP,
    "All of a paper's reviewers have the same score, so {columns:3} may be its total or its mean.",
    "Name each reviewer's own score with {--score:COLUMN}.",
)
RANKS = Kind(
    "ranks",
    STOP,
    "The scores look like places in each reviewer's order, yet the higher is taken as the better.",
    "If 1 is the best, add {--lower-is-better}.",
)
PLACES = Kind(
    "places",
    CHECK,
    "Places within piles of unequal size are not on one scale.",
    "If the piles differ in size, divide each place by its pile's.",
)
OTHER_SCALE = Kind(
    "other scale",
    STOP,
    "The scores of {count:#reviewer} seem to be on another scale than the rest.",
    private="They are {ids:12}. If those are criteria, and no people, this is no table of "
    "reviews. Otherwise rescale or delete their scores or, if all share one scale, state it with "
    "{--scale:LO:HI}.",
)
DIFFERENT_SCALES = Kind(
    "different scales",
    STOP,
    "The tracks seem to use different scales: {evidence}.",
    "Fit each track from a file of its own, or from its own sheet with {--sheet}. If they do share "
    "one scale, state it with {--scale:LO:HI}.",
)
UNKNOWN_LABELS = Kind(
    "unknown labels",
    STOP,
    "{low:g} means {first!q} and {high:g} {last!q}; {high:g} is taken as the better.",
    "If it is not, add {--lower-is-better}.",
)
LABELS = Kind("labels", DETAIL, "{heading}: {pairs}.")
SNSF_ORDER = Kind("SNSF order", DETAIL, "AB or BC occurs, so the SNSF's order is assumed.")

# Statuses, and the systems' exports.
STILL_COMPETING = Kind(
    "still competing",
    CHECK,
    "Still competing: {count:#paper} marked {statuses:5}.",
    "To take them out, give {--decided:FILE} a table that rejects or withdraws them.",
)
UNKNOWN_STATUS = Kind(
    "unknown status",
    STOP,
    "We do not know whether {count:#paper} marked {statuses:5} should compete.",
    "Say what each status means, with {--status:{out}} or {--status:{kept}}.",
)
WITHHELD = Kind(
    "withheld",
    STOP,
    "The export withholds the papers {papers:12}, with which whoever made it has a conflict.",
    "Have a chair without that conflict download them, and give both files.",
)
METAREVIEWS = Kind(
    "metareviews",
    DETAIL,
    "This export does not mark metareviews, so any that have a score count.",
    "The JSON for reviewqualitycollector.org marks them.",
)
UNMARKED = Kind(
    "unmarked",
    DETAIL,
    "This export does not mark withdrawn or cancelled papers.",
    "To leave them out, give {--details:FILE} a table of paper,status.",
)
SUBMISSIONS = Kind("submissions", DETAIL, "The list of submissions is from {name} beside it.")
NO_SUBMISSIONS = Kind(
    "no submissions",
    DETAIL,
    "No list of submissions{name} came with the reviews, so withdrawn and desk-rejected papers "
    "could not be left out.",
)
DELEGATED = Kind(
    "delegated",
    DETAIL,
    "Subreviewers wrote {count:#review}, credited to the committee member.",
    "{--subreviewers} credits the subreviewer.",
)
SUBREVIEWERS = Kind("subreviewers", DETAIL, "Subreviewers wrote {count:#review}, credited to them.")
MAYBE_CONFIDENCE = Kind(
    "maybe confidence",
    DETAIL,
    "{column!q} is not taken as the confidence.",
    "If it is that, add {--confidence:{column}}.",
)
AVERAGED = Kind(
    "averaged",
    DETAIL,
    "Averaged: {count:#case} of one person reviewing one abstract in several tracks.",
)
CONFIDENCE_IN_SCORE = Kind(
    "confidence in score",
    DETAIL,
    "As in Indico, the confidence question counts towards the score.",
    "To score by one question alone, give {--score:QUESTION}.",
)
ADDRESSES = Kind(
    "addresses",
    DETAIL,
    "Reviewers known by e-mail address and not by profile: {count}. One person who appears under "
    "both counts as two.",
)
FURTHER_FORM = Kind(
    "further form",
    DETAIL,
    "Also read: {count:#review} on the form {form!q}, which asks for the same score.",
)
UNREAD_FORM = Kind(
    "unread form",
    CHECK,
    "Not read: {count:#review} on the form {form!q}, which asks for another score or is about the "
    "same papers.",
    "To read them too, rename it {main} in the file, with the same fields.",
)
OVERWRITTEN_TOTAL = Kind(
    "overwritten total",
    STOP,
    "The score is no weighted sum of the categories, so a category called Score may have "
    "overwritten the total.",
    "If so, rename it and export again.",
)
SKIPPED_CATEGORY = Kind(
    "skipped category",
    CHECK,
    "{count:#review} left a category empty that another review of the proposal filled, so the "
    "total counts it as 0.",
    "Have it filled in, or go by one category, as with {--score:{column}}.",
)
