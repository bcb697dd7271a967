"""docs/architecture.md, held: imports run one way, and the plain programs stay plain."""

import ast
import graphlib
import re
from pathlib import Path

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.support.resources import bundled

ROWS = (
    "support reviews readers sampling models posterior fitting decisions evaluation plots outputs "
    "api meeting studies cli __init__ __main__"
)
PACKAGE = Path(rc.__file__).parent
MODULES = {path.relative_to(PACKAGE).with_suffix("").parts: path for path in PACKAGE.rglob("*.py")}


def imports_of(module):
    """Our modules that it imports anywhere, inside a function or for type checking too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith(PACKAGE.name) for alias in node.names), module
        elif isinstance(node, ast.ImportFrom) and not node.level:
            assert not node.module.startswith(PACKAGE.name), module
        elif isinstance(node, ast.ImportFrom):
            base = (*module[: -node.level], *(node.module.split(".") if node.module else ()))
            for alias in node.names:
                ways = (*base, alias.name), (*base, alias.name, "__init__"), base
                found.add(next((way for way in ways if way in MODULES), (*base, "__init__")))
    return found


def test_a_module_imports_only_from_its_own_row_and_those_above():
    row = ROWS.split().index
    for module in MODULES:
        assert all(row(other[0]) <= row(module[0]) for other in imports_of(module)), module


def test_no_step_of_reading_imports_a_later_one_and_one_function_calls_them_in_turn():
    steps = (
        "notices tables options extract shape roles validate systems hints previews stops pipeline "
        "decisions side_tables __init__"
    )
    step = steps.split().index
    for module in (module for module in MODULES if module[0] == "readers"):
        own = (other for other in imports_of(module) if other[0] == "readers")
        assert all(step(other[1]) <= step(module[1]) for other in own), module
    source = MODULES["readers", "pipeline"].read_text("utf-8")
    calls = ["open_document", "shaped", "with_roles", "validated", "of_reading"]
    assert re.findall(rf"\b({'|'.join(calls)})\(", source) == calls
    for path in (PACKAGE / "readers" / "hints").glob("*.py"):
        assert not re.search(r"^ +raise |\.notice\(", path.read_text("utf-8"), re.M), path


def test_there_is_no_circle_of_imports():
    order = graphlib.TopologicalSorter({module: imports_of(module) for module in MODULES})
    assert set(order.static_order()) == set(MODULES)


def test_sampling_knows_no_family():
    names = {*MODELS, *(p.name for model in MODELS.values() for p in model.parameters)}
    names -= {"quality", "bias", "paper_sd", "bias_sd"}  # of every fit
    names -= {"mean", "within"}  # plain words too, for the numbers and the ends of a prior
    for path in (PACKAGE / "sampling").glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not names & {node.value for node in nodes if isinstance(node, ast.Constant)}, path


def test_the_plain_programs_share_a_data_block_and_state_their_models():
    texts = {path.stem: path.read_text("utf-8") for path in bundled("stan").glob("*.stan")}
    blocks = (re.search(r"^data \{.*?^\}", text, re.M | re.S)[0] for text in texts.values())
    assert len({re.sub(r".*n_panels.*\n", "", block) for block in blocks}) == 1
    del texts["ordinal"]  # a mixture of cells, for which Stan has no distribution
    for name, text in texts.items():
        assert "score ~ normal(" in text and len(text.splitlines()) <= (
            65 if name == "within" else 45
        ), name
