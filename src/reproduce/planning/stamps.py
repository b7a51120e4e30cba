"""Stamp files that make a rule depend on the meaning of its code.

Snakemake does not see edits to imported modules. A stamp holds a hash of the syntax trees of a
job's modules and of all their first-party imports, and is rewritten only when that hash changes.
So comments, docstrings, layout and ``touch`` rerun nothing, and any other edit reruns exactly the
rules that can reach it.
"""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import yaml

from reproduce.files import atomic

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


class Stamped(NamedTuple):
    env: str
    module: str


def stamped(stamp: str) -> Stamped:
    """The environment and the first module of a stamp, which its name records."""
    env, module, *_ = Path(stamp).name.split("+")
    return Stamped(env, f"reproduce.{module}")


class CodeStamps:
    def __init__(self, source: Path, environments: Path, folder: Path) -> None:
        self._source = source
        self._files = {
            ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__"): path
            for path in source.rglob("*.py")
        }
        self._environments = {
            path.stem: yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            for path in environments.glob("*.yaml")
        }
        self._folder = folder
        self._parsed: dict[str, tuple[str, set[str]]] = {}
        self._stamps: dict[str, str] = {}

    def __call__(self, *modules: str, env: str) -> str:
        """The path of the up-to-date stamp of ``modules`` run in ``envs/<env>.yaml``."""
        name = "+".join([env, *(module.removeprefix("reproduce.") for module in modules)])
        if name not in self._stamps:
            path = self._folder / name
            digest = self._digest(modules, env)
            if not path.exists() or path.read_text() != digest:
                with atomic(path) as temporary:
                    temporary.write_text(digest)
            self._stamps[name] = str(path)
        return self._stamps[name]

    def _digest(self, modules: Iterable[str], env: str) -> str:
        trees: dict[str, str] = {}
        pending = list(modules)
        while pending:
            module = pending.pop()
            if module not in trees:
                trees[module], imports = self._parse(module)
                pending.extend(imports)
        return _hash(json.dumps([trees, self._environments[env]], sort_keys=True))

    def _parse(self, module: str) -> tuple[str, set[str]]:
        """The hash of a module's syntax tree, and the first-party modules that it imports."""
        if module not in self._parsed:
            if module not in self._files:
                raise ModuleNotFoundError(f"there is no module {module} in {self._source}")
            tree, *names = self._remembered_summary(module)
            # A name is a module, or something inside one.
            owners = {name if name in self._files else name.rpartition(".")[0] for name in names}
            self._parsed[module] = tree, owners & self._files.keys()
        return self._parsed[module]

    def _remembered_summary(self, module: str) -> list[str]:
        """Parsing every module anew would add a second to each start of Snakemake."""
        path, memo = self._files[module], self._folder / "parsed" / module
        text = path.read_text(encoding="utf-8")
        key = _hash(f"{sys.version} {path.name} {text}")
        known_key, _, summary = (memo.read_text() if memo.exists() else "").partition(" ")
        if known_key != key:
            summary = " ".join(_summarise(text, path.relative_to(self._source)))
            with atomic(memo) as temporary:
                temporary.write_text(f"{key} {summary}")
        return summary.split()


def _summarise(text: str, path: Path) -> list[str]:
    """The hash of the syntax tree without docstrings, then the full name of all it imports."""
    tree = ast.parse(text, path)
    names: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, False) is not None:
            del node.body[0]
        elif isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.parts[: -node.level]  # empty for an absolute import
            base = [*package, node.module] if node.module else package
            names += (".".join([*base, alias.name]) for alias in node.names)
    return [_hash(ast.dump(tree)), *names]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
