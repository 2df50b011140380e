"""Loading claims by path: the paper's, and a user's."""

from __future__ import annotations

import sys
import traceback
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from ..errors import BadInput

# Found beside this package and not by import, since the user's folder may have a proofs/ too.
PAPER = Path(__file__).resolve().parents[2] / "proofs"
PAPER_NAME = "verify_paper"


def paper(module: str = "claims") -> ModuleType:
    if PAPER_NAME not in sys.modules:
        package = ModuleSpec(PAPER_NAME, None, is_package=True)
        package.submodule_search_locations = [str(PAPER)]
        sys.modules[PAPER_NAME] = module_from_spec(package)
    try:
        return import_module(f"{PAPER_NAME}.{module}")
    except Exception as error:
        raise _located(error, PAPER) from error


def users_file(path: Path) -> ModuleType:
    """Run the file as a module. Like a script, it may import its neighbours."""
    spec = spec_from_file_location(f"verify_users_claims_{len(sys.modules)}", path)
    if not path.is_file() or not spec or not spec.loader:
        raise BadInput(f"there is no file {path}")
    sys.path.insert(0, str(path.resolve().parent))
    sys.modules[spec.name] = module = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise _located(error, path.resolve().parent) from error
    return module


def _located(error: BaseException, folder: Path) -> BadInput:
    """The error, at the last place in the author's own files."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [
        f"{Path(name).name}, line {line}: "
        for name, line in places
        if Path(name).resolve().parent == folder and not name.startswith("<")
    ]
    return BadInput(f"{''.join(own[-1:])}{type(error).__name__}: {error}")
