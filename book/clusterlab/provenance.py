"""Which code a result depends on, in a form that ignores comments, docstrings and layout."""

import ast
import inspect
import marshal
import textwrap
from collections.abc import Callable, Mapping
from typing import Any


def normalised_code(source: str) -> str:
    """Python or IPython source without its comments, docstrings and layout."""
    return ast.unparse(parse(source))


def parse(source: str) -> ast.Module:
    """The syntax tree of a cell or a function, less docstrings."""
    try:
        tree = ast.parse(textwrap.dedent(source))
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        tree = ast.parse(TransformerManager().transform_cell(source))
    match tree.body:
        case [ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [magic, _, body]))]:
            if ast.literal_eval(magic) == "time":
                return parse(ast.literal_eval(body))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return tree


def source_of(function: Callable[..., Any]) -> str | None:
    """None for a function defined under a magic that keeps no source."""
    try:
        return inspect.getsource(function)
    except OSError:
        return None


def function_code(function: Callable[..., Any]) -> str:
    source = source_of(function)
    return normalised_code(source) if source else repr(marshal.dumps(function.__code__).hex())


def functions_behind(source: str, namespace: Mapping[str, Any]) -> dict[str, Callable[..., Any]]:
    """The functions of `namespace` that `source` names, directly or in turn."""
    found: dict[str, Callable[..., Any]] = {}
    pending = [source]
    while pending:
        for name in _names(pending.pop()):
            if not inspect.isfunction(function := namespace.get(name)):
                continue
            function = inspect.unwrap(function)
            ours = getattr(function, "__globals__", None) is namespace
            if ours and function.__name__ not in (*found, "<lambda>"):
                found[function.__name__] = function
                pending.append(function_code(function))
    return dict(sorted(found.items()))


def code_behind(function: Callable[..., Any]) -> list[str]:
    """The code of `function` and of its neighbours that it calls, and the constants they read."""
    function = inspect.unwrap(function)
    namespace = function.__globals__
    own = function_code(function)
    code = [own, *map(function_code, functions_behind(own, namespace).values())]
    names = sorted({name for source in code for name in _free_names(source)})
    simple = int | float | str | tuple
    return code + [f"{n} = {namespace[n]!r}" for n in names if isinstance(namespace.get(n), simple)]


def _names(source: str) -> set[str]:
    return {node.id for node in ast.walk(parse(source)) if isinstance(node, ast.Name)}


def _free_names(source: str) -> set[str]:
    nodes = list(ast.walk(parse(source)))
    assigned = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return _names(source) - assigned - {n.arg for n in nodes if isinstance(n, ast.arg)}
