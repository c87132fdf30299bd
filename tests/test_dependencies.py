"""Whatever the source imports is declared, and not merely brought along by another package."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.support.checkout import ROOT


def test_every_import_is_declared():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    extras = settings["project"]["optional-dependencies"]
    needs = settings["project"]["dependencies"] + extras["postgresql"] + extras["train"] + extras["rl"]
    declared = {plain(re.match(r"[\w.-]+", each)[0]) for each in needs}
    imported = set()
    for package in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        for file in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    imported.add(getattr(node, "module", node.names[0].name).partition(".")[0])
    others = {each for each in imported - sys.stdlib_module_names if not each.startswith("teahouse_")}
    providers = packages_distributions()
    assert {each for each in others if not declared & {*map(plain, providers.get(each, [each]))}} == set()


def plain(name):
    return re.sub("[_.]", "-", name.lower())
