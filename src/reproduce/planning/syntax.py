"""The part of a module's syntax tree that its results can depend on."""

import ast
from typing import Any

# These start jobs and write files whole. They decide no number.
PLUMBING = ("reproduce.job", "reproduce.files", "logging", "warnings")
# A statement that calls one of these is dropped whole, so its arguments must change nothing.
REPORTING = ("print", "warn", "warnings", "logging", "logger")

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def drop_docstrings(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, False) is not None:
            del node.body[0]


class WithoutMessages(ast.NodeTransformer):
    """Drop what only tells the user something, and the imports of the plumbing."""

    def visit_Import(self, node: ast.Import) -> Any:
        return None if all(alias.name in PLUMBING for alias in node.names) else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        return None if node.module in PLUMBING else node

    def visit_Raise(self, node: ast.Raise) -> Any:
        return ast.Raise()

    def visit_Assert(self, node: ast.Assert) -> Any:
        return ast.Assert(node.test)

    def visit_Expr(self, node: ast.Expr) -> Any:
        return None if _called(node.value) in REPORTING else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        if _called(node) == "progress" and node.args:
            return self.visit(node.args[0])
        return self.generic_visit(node)


def _called(node: ast.expr) -> str | None:
    """The first name of what a call calls: `logging`, for `logging.info(...)`."""
    return ast.unparse(node.func).partition(".")[0] if isinstance(node, ast.Call) else None
