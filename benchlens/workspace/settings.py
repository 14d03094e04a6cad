"""Read a workspace's settings.toml."""

import pkgutil
import tomllib
from typing import TypeVar

from pydantic import ValidationError

import benchlens.settings
from benchlens.errors import BenchlensError, UsageError, choose
from benchlens.settings import Settings
from benchlens.workspace.layout import Workspace

Section = TypeVar("Section", bound=Settings)


def load_settings(workspace: Workspace, kind: type[Section]) -> Section:
    """One section of the settings: its defaults, with the workspace's values laid over them."""
    path = workspace.settings_file
    if not path.exists():
        return kind()
    sections = [module.name for module in pkgutil.iter_modules(benchlens.settings.__path__)]
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        by_section = {choose("section", name, sections): body for name, body in written.items()}
        return kind.model_validate(by_section.get(kind.section, {}))
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        message = problem["msg"]
        if problem["type"] == "extra_forbidden":
            message = f"no such setting; there are {', '.join(kind.model_fields)}"
        raise BenchlensError(f"{path}: [{kind.section}] {name}: {message}") from None
    except (ValueError, UsageError) as error:
        raise BenchlensError(f"{path}: {error}") from None
