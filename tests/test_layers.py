import ast
import re
import sys
from functools import cache
from graphlib import TopologicalSorter

from tests.support.commands import ROOT, run

PACKAGE = ROOT / "htmlparse_spiders"


def documented_levels():
    table = (ROOT / "docs/architecture.md").read_text().split("## ")[1]
    rows = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
    return {name: level for level, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}


@cache
def is_our_module(name):
    path = ROOT.joinpath(*name.split("."))
    # By the folder's listing, since `Page` is not page.py even where names ignore case.
    return path.parent.is_dir() and path.name in {each.stem for each in path.parent.iterdir()}


def imports():
    """(the importing part of the package, its file, the module imported)"""
    for part in PACKAGE.iterdir():
        for file in part.rglob("*.py") if part.is_dir() else [part] * (part.suffix == ".py"):
            for node in ast.walk(ast.parse(file.read_text())):
                if isinstance(node, ast.Import):
                    yield from ((part.stem, file, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    for alias in node.names:
                        inner = f"{node.module}.{alias.name}"
                        yield part.stem, file, inner if is_our_module(inner) else node.module


def test_imports_go_one_way():
    levels = documented_levels()
    upward = [
        (file, module)
        for part, file, module in imports()
        if module.startswith("htmlparse_spiders.") and not part.startswith("__")
        for target in [module.split(".")[1]]
        if target != part and levels[target] <= levels[part]
    ]
    assert upward == []


def module_name(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def test_no_modules_import_each_other_in_a_circle():
    """An import inside a function counts, and so does one for type checkers."""
    graph = {module_name(file): set() for _, file, _ in imports()}
    for _, file, module in imports():
        graph[module_name(file)].add(module)
    TopologicalSorter(graph).prepare()  # its error names the circle


def test_extraction_knows_no_scrapy_and_one_module_knows_the_parser():
    found = list(imports())
    assert not [f for part, f, module in found if part == "extraction" and "scrapy" in module]
    assert {f.name for _, f, module in found if module.startswith("turbohtml")} == {"tree.py"}


def test_help_loads_no_scrapy_and_html_parser_loads_no_model():
    script = """
import sys, htmlparse_spiders.cli
assert "scrapy" not in sys.modules
assert htmlparse_spiders.extract("<p>Hi", formats="html_parser")["html_parser"]["text"] == "Hi"
assert "numpy" not in sys.modules
"""
    result = run(sys.executable, "-c", script)
    assert result.returncode == 0, result.stderr
