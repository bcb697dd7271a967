"""A plain table: one review a row, under a header."""

from ...support import InputError
from ..options import Options
from ..tables import Document, Sheet, Table, each, key, listing, quoted
from ..tables.headers import ANYBODY, ANYTHING, roles_in
from .columns import REQUIRED, check_not_merged, choose_all
from .extract import Extract
from .statuses import with_statuses_applied
from .summaries import REASON, is_summary, without_summary_reviewers


def read(document: Document, options: Options) -> Extract | None:
    found = [(sheet, *_header(sheet, options)) for sheet in document.sheets]
    complete = [(sheet, position) for sheet, position, count in found if count == len(REQUIRED)]
    return _extract(document.table(complete), options) if complete else None


def read_closest(document: Document, options: Options) -> Extract:
    """Read the likeliest sheet although its header falls short, to say what is missing."""
    if not document.sheets:
        raise InputError(
            f"{document.where} is empty or holds no table. It needs a header, such as "
            "paper,reviewer,score, and then one review a row."
        )
    found = [(sheet, *_header(sheet, options)) for sheet in document.sheets]
    sheet, position, count = max(found, key=lambda candidate: candidate[2])
    if not count:
        raise InputError(
            f"{sheet.where} has no header that names a paper, a reviewer or a score; its first row "
            f"is {listing(next(sheet.top_rows())[1])}. Add a header such as paper,reviewer,score, "
            "or name the columns with --paper, --reviewer and --score. For a row a paper and a "
            "column an assessor, use --format matrix."
        )
    return _extract(document.table([(sheet, position)]), options)


def _header(sheet: Sheet, options: Options) -> tuple[int, int]:
    """The first of the rows that name the most required roles, and how many that is."""

    def count(row: list[str]) -> int:
        keys = set(map(key, row)) - {""}
        named = {role for role in REQUIRED if key(options.columns.get(role, "")) in keys}
        return len(named | roles_in(row))

    counts = {}
    for position, row in sheet.top_rows():
        counts[position] = count(row)
        if counts[position] == len(REQUIRED):
            break
    position = max(counts, key=counts.__getitem__)
    return position, counts[position]


def _extract(table: Table, options: Options) -> Extract:
    chosen = choose_all(table, options)
    paper, reviewer = chosen["paper"], chosen["reviewer"]
    for role, vague, doubt in (
        ("reviewer", ANYBODY, "be an author's. If each assessor has a column, use --format matrix"),
        ("paper", ANYTHING, "number the reviews"),
    ):
        header = table.header[chosen[role]]
        guessed = role not in options.columns and key(header) in vague
        if guessed and len(set(table.cells[:, paper])) == len(table) > 1:
            raise InputError(
                f"{table.where} seems to have one row a paper, so {quoted(header)} may {doubt}. "
                f"Name the {role}'s column with --{role}."
            )
    if (unsigned := table.cells[:, reviewer] == "").any():
        unsigned[unsigned] = each(table.cells[unsigned, paper], is_summary, bool)
        table = table.without(unsigned, REASON)
    table = without_summary_reviewers(table, reviewer, options.confirm_reviewers)
    for role in ("paper", "reviewer"):
        check_not_merged(table, options, role, chosen[role])
    extract = Extract.of("table", with_statuses_applied(table, chosen), chosen)
    extract.people = table.cells[:, reviewer]
    return extract
