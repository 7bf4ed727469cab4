"""A cell's top-level statements, with the global names that each binds and reads."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)
SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MAGIC_LINE = re.compile(r"^([ \t]*)(?:\w+[ \t]*=[ \t]*)?(?:!|%{1,2}[a-z]).*$|^[\w.]+\?+$", re.M)
OTHER_LANGUAGE = re.compile(r"\s*%%(?!time\b|capture\b|prun\b)")
MAX_PARSED = 1_000_000  # characters; a longer cell is run but not analysed


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    lines: range  # numbered from 0
    source: str
    binds: frozenset[str]
    reads: frozenset[str]
    defaults: frozenset[str]  # those of `reads` that default arguments name

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, IMPORTS)

    @property
    def is_function(self) -> bool:
        is_lambda = isinstance(self.node, ast.Assign) and isinstance(self.node.value, ast.Lambda)
        return is_lambda or isinstance(self.node, FUNCTIONS)

    @property
    def is_callable(self) -> bool:
        return self.is_function or isinstance(self.node, ast.ClassDef)

    @property
    def is_definition(self) -> bool:
        return self.is_callable or self.is_import

    @property
    def is_stub(self) -> bool:
        """nbgrader's `raise NotImplementedError()`, alone or as what a function comes to."""
        if not isinstance(self.node, FUNCTIONS):
            return _is_placeholder(self.node)
        return any(map(_is_placeholder, self.node.body)) and not any(
            isinstance(node, ast.Return) for node in _before_placeholder(self.node)
        )


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[Statement, ...]:
    """A cell's statements, or none if it doesn't parse. IPython's magics are passed over."""
    tree = parse(source)
    lines = re.split(r"\r\n?|\n", source)
    return tuple(_statement(node, lines) for node in tree.body) if tree else ()


def parse(source: str) -> ast.Module | None:
    if len(source) > MAX_PARSED or OTHER_LANGUAGE.match(source):
        return None
    for text in (source, MAGIC_LINE.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text)
        except SyntaxError, ValueError, RecursionError, MemoryError:
            continue
    return None


def bound_names(source: str) -> frozenset[str]:
    return frozenset().union(*(statement.binds for statement in statements(source)))


def read_names(source: str) -> frozenset[str]:
    return frozenset().union(*(statement.reads for statement in statements(source)))


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    span = range(first - 1, node.end_lineno or first)
    # Columns count bytes, and matter where statements share a line.
    text = [lines[number].encode() for number in span]
    text[-1] = text[-1][: node.end_col_offset]
    text[0] = text[0][node.col_offset :]
    parts = list(ast.walk(node))
    names = [part for part in parts if isinstance(part, ast.Name)]
    reads = {name.id for name in names if not isinstance(name.ctx, ast.Store)}
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        reads -= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    reads -= {part.arg for part in parts if isinstance(part, ast.arg)}
    # In `assign=assign`, the default is the global.
    signatures = (part for part in parts if isinstance(part, ast.arguments))
    defaults = frozenset(name.id for each in signatures for name in _names_in_defaults(each))
    source = b"\n".join(text).decode(errors="replace")
    return Statement(node, span, source, frozenset(_binds(node)), defaults | reads, defaults)


def _names_in_defaults(signature: ast.arguments) -> Iterator[ast.Name]:
    for default in filter(None, (*signature.defaults, *signature.kw_defaults)):
        yield from (part for part in ast.walk(default) if isinstance(part, ast.Name))


def _binds(statement: ast.stmt) -> Iterator[str]:
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, SCOPES):
            pending += ast.iter_child_nodes(node)


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def _before_placeholder(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[ast.AST]:
    for node in function.body:
        if _is_placeholder(node):
            return
        yield from ast.walk(node)
