"""What reading a file may have to say."""

from ..support import CHECK, DETAIL, Kind

# The file and its layout.
LEGACY_ENCODING = Kind(
    "legacy encoding",
    CHECK,
    "The file is not UTF-8 throughout, and was read as Windows-1252.",
    "If names look garbled, give its encoding, such as {--encoding:gbk}.",
)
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
QUESTION_AS_PAPER = Kind(
    "question as paper",
    CHECK,
    "{columns:12} may be a question to the assessor, and no paper.",
    "If so, add {--ignore:{columns}}.",
)

# Columns.
ODD_ASSESSOR = Kind(
    "odd assessor",
    CHECK,
    "A column that is read as an assessor {doubt}.",
    "If it is no person, name it with {--ignore}.",
    "It is {column!q}. If that is no person, add {--ignore:{column}}.",
)
ODD_NAMES = Kind(
    "odd names",
    CHECK,
    "{alike} of the {count} columns read as assessors are named alike.",
    "If the others are no people, name them with {--ignore}; if they are, add "
    "{--confirm-reviewers}.",
    "If the others are no people, add {--ignore:{columns}}; if they are, {--confirm-reviewers}.",
)
NAMES_BESIDE_SCORES = Kind(
    "names beside scores",
    CHECK,
    "Each column of scores is taken as one person, but the columns {column!q} seem to say who gave "
    "each score.",
    "If so, drop any {--format}, and add {--reviewer:{column}}.",
)
UNSIGNED_SCORES = Kind(
    "unsigned scores",
    CHECK,
    "Not read: {count:#column} of scores with no reviewer's column.",
    "If one holds a further reviewer's, add a column with their name, and head the two like the "
    "other pairs. If not, name it with {--ignore}.",
    "If {columns:12} holds a further reviewer's, add a column with their name, and head the two "
    "like the other pairs. If not, add {--ignore:{columns}}.",
)
ONE_CRITERION = Kind(
    "one criterion",
    CHECK,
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
    CHECK,
    "Some {role} ids look like missing values, and each is taken as one {role}.",
    "Fill them in.",
    "Fill in {ids}.",
)
LOOK_ALIKES = Kind(
    "look-alike ids",
    CHECK,
    "Kept apart: {count:#pair} of {role} ids that differ only in case, spaces, leading zeros or a "
    "final .0.",
    "If a pair is one {role}, spell it one way.",
    "If a pair is one {role}, spell it one way: {pairs}.",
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
    CHECK,
    "{count} reviewers are only numbered, among others who have names. Each is taken as one "
    "person.",
    "If they are someone else on each paper, give each review an id of its own; if not, add "
    "{--confirm-reviewers}.",
    "If {ids:12} are someone else on each paper, give each review an id of its own; if not, add "
    "{--confirm-reviewers}.",
)
NUMBERED_ALIKE = Kind(
    "numbered alike",
    CHECK,
    "The reviewers are numbered alike on each paper, and each number is taken as one person.",
    "If that is so, add {--confirm-reviewers}. If not, get a file that says who they were.",
)
PAPERS_RESTART = Kind(
    "papers restart",
    CHECK,
    "The same paper ids recur under several values of {column!q}, and each is taken as one paper.",
    "Only if they are other papers, add {--paper:{columns}}.",
)
REVIEWERS_RESTART = Kind(
    "reviewers restart",
    CHECK,
    "The same numbered reviewers recur under every {column!q}.",
    "If each has its own people, add {--reviewer:{columns}}; if not, {--confirm-reviewers}.",
)
ASSESSORS_RESTART = Kind(
    "assessors restart",
    CHECK,
    REVIEWERS_RESTART.says,
    "If each has its own people, add {--reviewer:{column}} {--format:matrix}; if not, "
    "{--confirm-reviewers}.",
)

# Scores.
STRAY_SCORES = Kind(
    "stray scores",
    CHECK,
    "Far from all other scores: {values}, given to {papers:10}.",
    "Correct a slip or, if that stands for no score, add {--missing:{codes}}.",
    "{places} Correct a slip or, if that stands for no score, add {--missing:{codes}}.",
)
STRAY_CONFIDENCES = Kind(
    "stray confidences",
    CHECK,
    "Far from all other confidences: {values}, for {papers:10}.",
    "Correct a slip, or empty the cell.",
    "{places} Correct a slip, or empty the cell.",
)
ZEROS = Kind(
    "zeros",
    CHECK,
    "{code} is taken as the lowest score in {count:#review}.",
    "If it stands for no score, add {--missing:{code}}; if not, {--scale:{scale}}.",
)
RANKS = Kind(
    "ranks",
    CHECK,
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
    CHECK,
    "The scores of {count:#reviewer} seem to be on another scale than the rest.",
    "Rescale them, or name those reviewers with {--without-reviewer}.",
    "Rescale them, or fit with {--without-reviewer:{ids}}.",
)
UNKNOWN_LABELS = Kind(
    "unknown labels",
    CHECK,
    "{low:g} means {first!q} and {high:g} {last!q}; {better:g} is taken as the better.",
    "If it is not, {verb} {--lower-is-better}.",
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
    CHECK,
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
