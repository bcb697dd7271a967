"""The roles in a long table that no system wrote, and the rows that they show to be no reviews."""

from dataclasses import replace

from ...support import Setting, stop, text
from .. import notices
from ..extract import Extract, Shaped
from ..options import Options
from ..shape.select import filled_down
from ..shape.statuses import with_statuses_applied
from ..shape.summaries import without_summaries
from ..tables import key
from ..tables.headers import ANYBODY, ANYTHING
from ..tables.values import assumed_grades
from .columns import check_not_merged, choose_all

_VAGUE = (
    (
        "reviewer",
        ANYBODY,
        text("be an author's. If each assessor has a column, use {--format:matrix}"),
    ),
    ("paper", ANYTHING, "number the reviews"),
)


def with_roles(shaped: Shaped, options: Options) -> Extract:
    extract = _of_a_matrix(shaped, options) if shaped.matrix else _of_a_table(shaped, options)
    extract.shaped = shaped
    return extract


def _of_a_matrix(shaped: Shaped, options: Options) -> Extract:
    """Its shape has settled every role."""
    assert shaped.matrix
    extract, wide = Extract.of("matrix", shaped.table, shaped.known), shaped.matrix.table
    if "paper" not in options.columns:
        check_not_merged(wide, "paper", shaped.matrix.paper)
    extract.people = shaped.matrix.people
    if not options.grades and (grades := assumed_grades(extract.scores[0])):
        extract.grades["score"] = grades
        extract.notice(notices.SNSF_ORDER)
    return extract


def _of_a_table(shaped: Shaped, options: Options) -> Extract:
    table, known = shaped.table, shaped.known
    flags = {role: names for role, names in options.columns.items() if role not in known}
    roles = choose_all(table, replace(options, columns=flags), known)
    named = ("paper", "reviewer", "title", "track", "criterion")
    table = filled_down(table, [column for role in named for column in roles.get(role, ())])
    for role, vague, doubt in _VAGUE:
        if role in flags or role in known:
            continue
        header = table.header[roles[role][0]]
        if key(header) in vague and len(set(table.joined(roles["paper"]))) == len(table) > 1:
            raise stop(
                "{where} seems to have one row a paper, so {header!q} may {doubt}. "
                "Name the {role}'s column with {setting}.",
                where=table.where,
                header=header,
                doubt=doubt,
                role=role,
                setting=Setting(role),
            )
        check_not_merged(table, role, roles[role][0])
    table = without_summaries(table, roles, options.confirm_reviewers)
    extract = Extract.of("table", with_statuses_applied(table, roles), roles)
    extract.people = table.cells[:, roles["reviewer"][-1]]
    return extract
