"""Students' material needs nothing private, and the declared dependencies are those used."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import nbformat
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.course import MATERIAL

# Used by name in a setting, a command or a notebook, or loaded by another library.
NOT_IMPORTED = {
    "hdbscan",
    "jupyter-book",
    "numba",
    "openpyxl",
    "sphinx-mathjax-offline",
    "sphinx-revealjs",
    "tzdata",
}


def imported_by(name, path):
    """Dotted names: `from a import b` gives `a.b`, whether or not `b` is a module."""
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


PATHS = {
    ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in (
        MATERIAL / "autograder",
        MATERIAL / "book/clusterlab",
        MATERIAL / "book/_ext/coursebook",
    )
    for path in folder.rglob("*.py")
}
IMPORTS = {name: set(imported_by(name, path)) for name, path in PATHS.items()}


def is_within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def test_nothing_that_a_student_receives_uses_the_grader_or_the_solutions():
    texts = {
        path: path.read_text() for name, path in PATHS.items() if is_within(name, "clusterlab")
    }
    for path in MATERIAL.glob("book/*.md"):
        texts[path] = "".join(
            re.findall(r"^```\{code-cell\}.*?^```", path.read_text(), re.M | re.S)
        )
    for path in MATERIAL.glob("exercises/*/*.ipynb"):
        cells = nbformat.read(path, 4).cells
        texts[path] = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert {path.suffix for path, text in texts.items() if text} == {".py", ".md", ".ipynb"}
    private = re.compile(r"""(import|from) +autograder|["'/](solutions|autograder)["'/.]""")
    assert not [path.name for path, text in texts.items() if private.search(text)]


def test_the_declared_dependencies_are_those_used():
    project = tomllib.loads((MATERIAL / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    lines = project["dependencies"] + extras["dask"] + extras["images"]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    modules = {name.partition(".")[0] for names in IMPORTS.values() for name in names}
    modules -= {*sys.stdlib_module_names, "autograder", "clusterlab", "coursebook"}
    installed = packages_distributions()
    used = {canonicalize_name(installed.get(module, [module])[0]) for module in modules}
    assert used | NOT_IMPORTED == declared
