"""Every word that a model is sent: one template for each step, and the role catalogue.

Templates get `brief` for a trial model, which pays seconds for every line that it reads.
Text from people, files and models goes through `data` or `rows`, so that it cannot pass for an instruction.
"""

import json
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined


def _data(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _rows(values: Iterable[object]) -> str:
    return "\n".join(map(_data, values)) or "(none)"


_templates = Environment(
    loader=PackageLoader(__name__, ""),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {"data": _data, "rows": _rows}


def render(step: str, /, **inputs: object) -> str:
    return _templates.get_template(f"{step}.j2").render(inputs).strip()


@cache
def role_hints() -> dict[str, list[str]]:
    return tomllib.loads(files(__name__).joinpath("roles.toml").read_text("utf-8"))
