"""Every notice and every error can be worded anywhere, and names only settings that exist."""

import ast
import inspect
import json
import re
import warnings
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from string import Formatter

import click
import pytest

import reviewcal_stan as rc
from reviewcal_stan.cli.program import commands
from reviewcal_stan.support import Edge, Kind, Notice, Setting, text
from reviewcal_stan.support.wording import SWITCHES

PACKAGE = Path(rc.__file__).parent
SOURCES = [path for path in PACKAGE.rglob("*.py") if path.stem != "__main__"]
MODULES = [
    import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
    for path in SOURCES
    if path.stem != "__init__"
]
KINDS = {id(k): k for module in MODULES for k in vars(module).values() if isinstance(k, Kind)}
KINDS = sorted(KINDS.values(), key=lambda kind: kind.name)
OPTIONS = {
    option.opts[0]: option
    for name in commands.list_commands(None)
    for option in commands.get_command(None, name).params
    if isinstance(option, click.Option)
}
FUNCTIONS = [rc.read_reviews, rc.fit, rc.compare, rc.simulate, rc.Fit.export, rc.record, rc.settle]
KEYWORDS = {name for function in FUNCTIONS for name in inspect.signature(function).parameters}
KEYWORDS |= {"port"}  # of the one command that has no function
SPELL_FLAGS = ("hosts.py", "programs.py")  # of other programs


def facts_for(*templates):
    """Of the type that each field's form asks for."""
    facts = {}
    for _, field, form, _ in (part for each in templates for part in Formatter().parse(each)):
        if field and field.startswith("--"):
            facts = dict.fromkeys(re.findall(r"\{(\w+)\}", form), "x") | facts
        elif field and form:
            facts[field] = ["x"] if form.isdigit() else 2
        elif field:
            facts.setdefault(field, "x")
    return facts


def assert_exist(words):
    for setting in (part for part in words if isinstance(part, Setting)):
        assert setting.flag in OPTIONS and setting.name in KEYWORDS, setting
        assert OPTIONS[setting.flag].is_flag == (setting.name in SWITCHES), setting
        if setting.value not in (None, "x") and isinstance(
            OPTIONS[setting.flag].type, click.Choice
        ):
            assert setting.value in OPTIONS[setting.flag].type.choices


def test_kinds_have_names_of_their_own():
    assert len(KINDS) == len(set(KINDS)) > 90


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_a_notice_is_worded_at_every_edge_and_a_check_warns_at_the_users_line(kind):
    notice = kind(**facts_for(kind.says, kind.advice, kind.private))
    terminal, python, page = (notice.worded(edge, private=True) for edge in Edge)
    assert terminal and python and not re.search(r"--\w|=", page.replace("alpha = ", ""))
    assert not re.search(r"--\w", python + notice.worded(Edge.PYTHON))
    for private in (False, True):
        assert_exist(notice.text(private))
    assert all(each.flag in terminal and each.name in python for each in notice.settings)
    saved = Notice.from_json(json.loads(json.dumps(asdict(notice))))
    assert saved == notice and saved.worded(Edge.TERMINAL, private=True) == terminal

    library = {"__name__": "reviewcal_stan.api", "warn": import_module("reviewcal_stan.api").warn}
    with warnings.catch_warnings(record=True, action="always") as caught:
        eval("lambda notice: warn(notice)", library)(notice)
    line = inspect.currentframe().f_lineno - 1
    assert [(each.filename, each.lineno) for each in caught] == [(__file__, line)] * notice.is_check
    assert all(str(each.message).startswith(notice.worded(Edge.PYTHON)) for each in caught)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_template_is_a_literal_with_its_facts_and_no_other_text_spells_a_flag(path):
    tree, templates = ast.parse(path.read_text("utf-8")), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr):  # a docstring
            templates.add(node.value)
        name = getattr(getattr(node, "func", None), "id", "")
        if name == "Kind":
            templates.update(ast.walk(node))
        elif name == "Setting" and isinstance(node.args[0], ast.Constant):
            assert_exist([Setting(node.args[0].value)])
        elif name in ("text", "stop") and path.parent.name != "support":
            templates.add(template := node.args[0])
            facts = facts_for(template.value)
            assert facts.keys() == {keyword.arg for keyword in node.keywords}, template.value
            assert_exist(words := text(template.value, **facts))
            assert not re.search(r"--\w", words.worded(Edge.PYTHON))
    if path.parent.name not in ("cli", "support") and path.name not in SPELL_FLAGS:
        for node in set(ast.walk(tree)) - templates:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                assert not re.search(r"(?<!doctor )--[a-z]", node.value), node.value


@pytest.mark.parametrize(
    ("setting", "terminal", "python"),
    [
        (Setting("repeats", "latest"), "--repeats latest", 'repeats="latest"'),
        (Setting("history"), "--history", "`history`"),
        (Setting("transpose"), "--transpose", "transpose=True"),
        (Setting("missing", -1), "--missing=-1", "missing=-1"),
        (Setting("title", ""), "--title=", 'title=""'),
        (Setting("for_", "all"), "--for all", 'for_="all"'),
        (Setting("paper", ["a", "b"]), "--paper a --paper b", 'paper=["a", "b"]'),
        (Setting("accept", {"A": 3, "B": 4}), "--accept A=3,B=4", 'accept={"A": 3, "B": 4}'),
        (Setting("prior", {"q": [8.8, 2.0]}), "--prior q=8.8,2", 'prior={"q": [8.8, 2]}'),
    ],
)
def test_a_setting_is_what_one_types(setting, terminal, python):
    assert (setting.worded(Edge.TERMINAL), setting.worded(Edge.PYTHON)) == (terminal, python)


def test_a_users_text_is_never_taken_for_a_setting(example_fit):
    paper = "--repeats latest {--scale} {x}"
    with pytest.raises(rc.InputError, match=re.escape(paper)):
        example_fit.papers(3, decided={paper: "accept"})


def test_errors_name_keywords():
    with pytest.raises(rc.InputError, match="`chains` must be"):
        rc.fit(rc.example(), chains=0)
    twice = rc.example().to_frame().iloc[[0, *range(30)], :3].reset_index(drop=True)
    twice.loc[0, "score"] += 1
    with pytest.raises(rc.InputError, match='repeats="latest"'):
        rc.read_reviews(twice)


def test_a_stray_score_stops_the_reading_and_its_advice_mends_it():
    table = rc.example().to_frame()
    table.loc[7, "score"] = 66
    with pytest.raises(rc.InputError, match=r'66, given to "P003".*missing="66"'):
        rc.read_reviews(table)
    assert rc.read_reviews(table, missing="66").scale.high == 10


def test_a_readers_check_is_a_warning_at_every_step(tmp_path):
    table = rc.example().to_frame().assign(status="Accepted")
    table.loc[table["paper"] == "P003", "status"] = "Rejected"

    def warning(step, *arguments, **keywords):
        with pytest.warns(
            UserWarning, match='Still competing: 1 paper marked "Rejected"'
        ) as caught:
            result = step(*arguments, **keywords)
        assert {each.filename for each in caught if each.category is UserWarning} == {__file__}
        return result

    fit = warning(rc.fit, warning(rc.read_reviews, table), method="gibbs", model="uncalibrated")
    warning(fit.papers, 30)
    warning(fit.export, tmp_path, 30)
    assert "Rejected" in warning(rc.load, tmp_path / "fit.nc").summary()["warnings"][0]
    assert (
        "Rejected"
        in (tmp_path / "report.html").read_text("utf-8").split("<h2>")[0].split("<h1>")[1]
    )
