"""Stamp files that make a rule depend on the meaning of its code.

Snakemake does not see edits to imported modules. A stamp holds a hash of the syntax trees of a
job's modules and of all their first-party imports, and is rewritten only when that hash changes.
So comments, docstrings, layout and ``touch`` rerun nothing, and any other edit reruns exactly the
rules that can reach it.

A *numerical* stamp is for the data and the networks, whose jobs are costly and write no words. It
also ignores messages, log lines, the plumbing, and packages that do not compute for them.
"""

import ast
import hashlib
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from reproduce.files import atomic
from reproduce.planning.syntax import WithoutMessages, drop_docstrings

NUMERICAL_PACKAGES = {
    *("numpy", "pillow", "scikit-learn", "mlxtend"),
    *("torch", "torchvision", "timm", "transformers", "tokenizers"),
}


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
        self._files = {_module_name(path, source): path for path in source.rglob("*.py")}
        # A package that loads its names lazily has its imports in a stub.
        stubs = {_module_name(path, source): path for path in source.rglob("__init__.pyi")}
        self._files |= stubs
        self._environments = {
            path.stem: yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            for path in environments.glob("*.yaml")
        }
        self._folder = folder
        self._parsed: dict[tuple[str, bool], tuple[str, set[str]]] = {}
        self._written: set[Path] = set()
        self._lazy_names = {
            f"{package}.{name.rpartition('.')[2]}": name
            for package in stubs
            for name in self._remembered_summary(package, numerical=False)[1:]
        }

    def __call__(self, *modules: str, env: str, numerical: bool = False) -> str:
        """The path of the up-to-date stamp of ``modules`` run in ``envs/<env>.yaml``."""
        name = "+".join([env, *(module.removeprefix("reproduce.") for module in modules)])
        path = self._kind_folder(numerical) / name
        if path not in self._written:
            digest = self._digest(modules, env, numerical)
            if not path.exists() or path.read_text() != digest:
                with atomic(path) as temporary:
                    temporary.write_text(digest)
            self._written.add(path)
        return str(path)

    def _kind_folder(self, numerical: bool) -> Path:
        return self._folder / "numerical" if numerical else self._folder

    def _digest(self, modules: Iterable[str], env: str, numerical: bool) -> str:
        trees: dict[str, str] = {}
        pending = list(modules)
        while pending:
            module = pending.pop()
            if module not in trees:
                trees[module], imports = self._parse(module, numerical)
                pending.extend(imports)
        environment = self._environments[env]
        packages = _numerical_pins(environment) if numerical else environment
        return _hash(json.dumps([trees, packages], sort_keys=True))

    def _parse(self, module: str, numerical: bool) -> tuple[str, set[str]]:
        """The hash of a module's syntax tree, and the first-party modules that it imports."""
        if (module, numerical) not in self._parsed:
            if module not in self._files:
                raise ModuleNotFoundError(f"there is no module {module} in {self._source}")
            tree, *names = self._remembered_summary(module, numerical)
            names = [self._lazy_names.get(name, name) for name in names]
            # A name is a module, or something inside one.
            owners = {name if name in self._files else name.rpartition(".")[0] for name in names}
            self._parsed[module, numerical] = tree, owners & self._files.keys()
        return self._parsed[module, numerical]

    def _remembered_summary(self, module: str, numerical: bool) -> list[str]:
        """Parsing every module anew would add a second to each start of Snakemake."""
        path, memo = self._files[module], self._kind_folder(numerical) / "parsed" / module
        text = path.read_text(encoding="utf-8")
        key = _hash(f"{sys.version} {path.name} {text}")
        known_key, _, summary = (memo.read_text() if memo.exists() else "").partition(" ")
        if known_key != key:
            summary = " ".join(_summarise(text, path.relative_to(self._source), numerical))
            with atomic(memo) as temporary:
                temporary.write_text(f"{key} {summary}")
        return summary.split()


def _module_name(path: Path, source: Path) -> str:
    return ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__")


def _summarise(text: str, path: Path, numerical: bool) -> list[str]:
    """The hash of the syntax tree without docstrings, then the full name of all it imports."""
    tree = ast.parse(text, path)
    drop_docstrings(tree)
    if numerical:
        tree = WithoutMessages().visit(tree)
    names: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.parts[: -node.level]  # empty for an absolute import
            base = [*package, node.module] if node.module else package
            names += (".".join([*base, alias.name]) for alias in node.names)
    return [_hash(ast.dump(tree)), *names]


def _numerical_pins(environment: dict[str, Any]) -> list[str]:
    pins: list[str] = []
    for entry in environment["dependencies"]:
        pins += entry["pip"] if isinstance(entry, dict) else [entry]
    return [pin for pin in pins if re.split(r"[^\w-]", pin)[0] in NUMERICAL_PACKAGES]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
