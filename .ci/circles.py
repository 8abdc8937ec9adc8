#!/usr/bin/env python3
"""Fails if files of a library crate use each other in a circle, or `scene` breaks its folder order.

A file uses another if it imports or names an item that the other defines. Names are followed
through re-exports and glob imports, so a file that only declares modules and re-exports is in no
circle. Comments and test modules do not count. Nor do method calls, which would take types.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATES = [
    "core",
    "hash/*",
    "narrow",
    "depth",
    "ldi",
    "ldi-gpu",
    "query",
    "parallel",
    "scene",
    "ffi",
    "bevy",
]
# A folder may use only those before it.
FOLDERS = {"scene": ["types", "mesh", "store", "broad", "pipeline", "stages", "api"]}

NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\bb?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'\\?.'""", re.DOTALL
)
TOKEN = re.compile(r"#\[cfg\(test\)\]|::|\.\.|'?\w+|\S")
ITEMS = {"const", "enum", "fn", "static", "struct", "trait", "type", "union"}

Name = tuple[str, ...]
# Per file: the files that it uses, each with one of the names that it takes from there.
Graph = dict[Path, dict[Path, str]]


@dataclass
class Module:
    file: Path
    items: dict[str, Path] = field(default_factory=dict)
    imports: dict[str, Name] = field(default_factory=dict)
    globs: list[Name] = field(default_factory=list)
    uses: set[Name] = field(default_factory=set)


def use_tree(tokens: list[str], path: Name = ()) -> Iterator[tuple[str, Name]]:
    """Pops a `use` tree off the reversed `tokens`, and yields each name it binds with its path."""
    while tokens[-1] not in ("{", "}", ",", ";", "as"):
        token = tokens.pop()
        if token not in ("::", "$") and not (token == "self" and path):
            path += (token,)
    if tokens[-1] == "{":
        while tokens.pop() != "}":
            if tokens[-1] != "}":
                yield from use_tree(tokens, path)
    elif tokens[-1] == "as":
        tokens.pop()
        yield tokens.pop(), path
    else:
        yield path[-1], path


class Crate:
    def __init__(self, source: Path) -> None:
        self.modules: dict[Name, Module] = {(): Module(source / "lib.rs")}
        for file in sorted(source.rglob("*.rs")):
            name = file.relative_to(source).with_suffix("").parts
            code = NOT_CODE.sub(" ", file.read_text(encoding="utf-8"))
            name = name[:-1] if name[-1] == "mod" or name == ("lib",) else name
            self.parse(TOKEN.findall(code)[::-1], name, file)

    def parse(self, tokens: list[str], name: Name, file: Path) -> None:
        """Pops the body of the module `name` off the reversed `tokens`."""
        module = self.modules.setdefault(name, Module(file))
        # The tokens of this statement so far, and per open brace whether it is a macro's.
        before: list[str] = [""]
        braces: list[bool] = []
        while tokens and (tokens[-1] != "}" or braces):
            token = tokens.pop()
            if token == "use" and tokens[-1] != "<":
                for alias, path in use_tree(tokens):
                    if alias == "*":
                        module.globs.append(path[:-1])
                        continue
                    module.imports.setdefault(alias, path)
                    if "pub" not in before:
                        module.uses.add(path)
            elif token == "mod" and tokens[-2] == "{":
                inner, _ = tokens.pop(), tokens.pop()
                self.parse(tokens, (*name, "#" if "#[cfg(test)]" in before else inner), file)
                token = tokens.pop()
            elif token == "mod":
                tokens.pop()
            elif token == "macro_rules":
                owner = self.modules[()] if "macro_export" in before else module
                owner.items[tokens[-2]] = file
            elif token == "{":
                braces.append(before[-1] == "!")
            elif token == "}":
                braces.pop()
            elif before[-1] in ITEMS and token not in ITEMS and before[-2] not in ("*", "<", ","):
                if all(braces):
                    module.items[token] = file
            elif token.isidentifier() and before[-1] not in (".", "::") and tokens[-1:] != [":"]:
                path = (token,)
                while tokens[-1:] == ["::"] and tokens[-2].isidentifier():
                    tokens.pop()
                    path += (tokens.pop(),)
                module.uses.add(path)
            before = [""] if token in "{};" else [*before, token]

    def resolve(self, at: Name, path: Name, seen: set[tuple[Name, str]]) -> Path | Name | None:
        """The file that defines `path` as written in the module `at`, or the module that it is."""
        if not path:
            return at
        module, first, rest = self.modules[at], path[0], path[1:]
        if first in ("crate", "super", "self"):
            return self.resolve({"crate": (), "super": at[:-1], "self": at}[first], rest, seen)
        # A function and a module can have the same name.
        if (*at, first) in self.modules and (rest or first not in module.items | module.imports):
            return self.resolve((*at, first), rest, seen)
        if first in module.items:
            return module.items[first]
        if (at, first) in seen:
            return None
        seen.add((at, first))
        if first in module.imports:
            return self.resolve(at, module.imports[first] + rest, seen)
        found = (self.resolve(at, glob + path, seen) for glob in module.globs if self.own(at, glob))
        return next(filter(None, found), None)

    def own(self, at: Name, glob: Name) -> bool:
        """Whether `glob`, in the module `at`, imports from a module of this crate."""
        for part in glob:
            at = {"crate": (), "super": at[:-1], "self": at}.get(part, (*at, part))
        return at in self.modules

    def graph(self) -> Graph:
        graph: Graph = {module.file: {} for module in self.modules.values()}
        for name, module in self.modules.items():
            for path in sorted(module.uses) if "#" not in name else []:
                file = self.resolve(name, path, set())
                # An item that a macro names cannot be seen. It counts as its module's.
                if file is None and len(path) > 1:
                    owner = self.resolve(name, path[:-1], set())
                    if isinstance(owner, tuple) and path[-1] not in self.modules[owner].imports:
                        file = None if self.modules[owner].globs else self.modules[owner].file
                if isinstance(file, Path) and file != module.file:
                    graph[module.file].setdefault(file, "::".join(path))
        return graph


def circles(graph: Graph) -> list[tuple[Path, ...]]:
    """The shortest circle through each file that is in one, by breadth-first search."""
    found = set()
    for start in graph:
        queue: list[tuple[Path, ...]] = [(start,)]
        seen = {start}
        for route in queue:
            if start in graph[route[-1]]:
                least = route.index(min(route))
                found.add(route[least:] + route[:least])
                break
            queue += [(*route, file) for file in graph[route[-1]] if file not in seen]
            seen.update(graph[route[-1]])
    return sorted(found)


def faults(source: Path) -> Iterator[str]:
    graph, order = Crate(source).graph(), FOLDERS.get(source.parent.name, [])

    def show(file: Path, used: Path) -> str:
        return f"{used.relative_to(source)} ({graph[file][used].removeprefix('crate::')})"

    for circle in circles(graph):
        steps = map(show, circle, circle[1:] + circle[:1])
        yield " -> ".join([f"circle: {circle[0].relative_to(source)}", *steps])
    folders = {file: Path(file.relative_to(source).parts[0]).stem for file in graph}
    ranks = {file: order.index(folder) for file, folder in folders.items() if folder in order}
    for file, rank in ranks.items():
        for used in graph[file]:
            if ranks.get(used, rank) > rank:
                yield f"uses a later folder: {file.relative_to(source)} -> {show(file, used)}"


def main() -> int:
    sources = [source for crate in CRATES for source in sorted(ROOT.glob(f"{crate}/src"))]
    lines = [f"{src.relative_to(ROOT)}: {fault}" for src in sources for fault in faults(src)]
    print("\n".join(lines) or "No circles.")
    return 1 if lines else 0


if __name__ == "__main__":
    sys.exit(main())
