"""Loading a paper from a file or a folder. The one that comes with verify is loaded like any other."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from ..claims.paper import Paper
from ..errors import BadInput
from ..notation.mistakes import described

# Found beside this package and not by import, since the user's folder may have a proofs/ too.
BUNDLED = Path(__file__).resolve().parents[2] / "proofs"


@contextmanager
def loaded(path: Path, every_claim: bool = False) -> Iterator[Paper]:
    """The Paper that a file or a package defines. Inside the block it may import its neighbours.

    With `every_claim`, each file of a folder is run, and all claims that the user's files make are
    added. A Paper is then made up if there is none.
    """
    if not path.exists():
        raise BadInput(f"there is no file or folder {path}")
    path, before = path.resolve(), set(sys.modules)
    folder = path if path.is_dir() and not (path / "__init__.py").exists() else path.parent
    neighbours = [] if path == BUNDLED else [str(folder)]
    sys.path[:0] = neighbours
    try:
        with authors_errors(path):
            paper = _with_every_claim(path) if every_claim else _paper_in(_modules(path, False))
        yield paper or _refuse(f"{path} defines no Paper")
    finally:
        for entry in neighbours:  # forget the user's files, so that loading them again runs them
            sys.path.remove(entry)
            for name in set(sys.modules) - before:
                if _is_own(sys.modules[name]):
                    del sys.modules[name]


def _refuse(message: str) -> NoReturn:
    raise BadInput(message)


def _file_of(module: ModuleType) -> Path:
    return Path(getattr(module, "__dict__", {}).get("__file__") or sys.prefix)


def _is_own(module: ModuleType) -> bool:
    """Is it the user's, and no part of Python, of an installed package or of verify?"""
    installed = [Path(sys.prefix), Path(sys.base_prefix), BUNDLED, BUNDLED.with_name("verify")]
    file = _file_of(module)
    return "site-packages" not in file.parts and not any(map(file.is_relative_to, installed))


def _modules(path: Path, every_file: bool) -> list[ModuleType]:
    """Run a file or a package; and a folder's other files too, if asked or if it is no package."""
    if not path.is_dir():
        return [_run(path, path.stem)]
    files = [
        x
        for x in sorted(path.rglob("*.py"))
        if not any(part.startswith(".") for part in x.relative_to(path).parts)
    ]
    if not (path / "__init__.py").exists():
        return [_run(file, file.stem) for file in files if file.parent == path]
    package = _run(path / "__init__.py", "verify_paper" if path == BUNDLED else path.name)
    names = [
        ".".join(x.relative_to(path).with_suffix("").parts) for x in files if x.stem[:2] != "__"
    ]
    return [package, *(import_module(f"{package.__name__}.{name}") for name in names * every_file)]


def _run(file: Path, name: str) -> ModuleType:
    """The file as a module: under this name, so that a neighbour's import finds it, if that is free."""
    while name in sys.modules and _file_of(sys.modules[name]) != file:
        name += "_"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file) or _refuse(f"{file} is not a Python file")
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])  # type: ignore[union-attr]
    return sys.modules[name]


def _paper_in(modules: list[ModuleType]) -> Paper | None:
    papers = {id(x): x for module in modules for x in vars(module).values() if isinstance(x, Paper)}
    if len(papers) > 1:
        raise BadInput("there is more than one Paper here; give each a file of its own")
    return next(iter(papers.values()), None)


def _with_every_claim(path: Path) -> Paper:
    from ..claims.claim import collected_claims

    with collected_claims() as made:
        modules = _modules(path, every_file=True)
        paper = _paper_in(modules) or Paper(f"Claims in {path.name}", [])
        listed = paper.load_claims()
    others = [x for x in list(sys.modules.values()) if x not in modules and not _is_own(x)]
    imported = {
        id(item) for module in others for item in list(getattr(module, "__dict__", {}).values())
    }
    claims = listed + [x for x in made if x not in listed and id(x) not in imported]
    return replace(paper, claims=claims) if claims else _refuse(f"{path} makes no Claim")


@contextmanager
def authors_errors(path: Path) -> Iterator[None]:
    """Run an author's code. What it raises is bad input, at its last place in their files."""
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    try:
        with redirect_stdout(sys.stderr):
            yield
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        places = [(x.filename, x.lineno) for x in traceback.extract_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        own = [
            f"{Path(name).name}, line {line}: "
            for name, line in places
            if Path(name).is_relative_to(folder)
            and not Path(name).is_relative_to(Path(__file__).parents[1])
            if "site-packages" not in Path(name).relative_to(folder).parts
        ]
        raise BadInput(f"{''.join(own[-1:])}{described(error)}") from error
