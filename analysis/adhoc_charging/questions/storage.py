# SPDX-License-Identifier: GPL-2.0-only
"""What a folder's races were asked, so that its report answers the same."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.questions.policies import Level
from adhoc_charging.questions.question import AIMS, Question
from adhoc_charging.results.store import FORMAT, read_result

FILE = "questions.json"
MAX_EARLIER = 3


def read_value(name: str, value: Any) -> Any:
    match name, value:
        case ("protocol" | "signing", str()):
            return value
        case "minimize", str() if value in AIMS:
            return value
        case "schemes", list():
            return tuple(map(str, value))
        case "sign_every", list():
            return tuple(map(int, value))
        case "further", list():
            return tuple(Level(int(every), str(signing)) for every, signing in value)
        case _, int() | float() if name not in ("protocol", "signing", "minimize", "schemes"):
            return value
    raise TypeError(name)


def load_questions(folder: Path) -> list[Question]:
    path = folder / FILE
    try:
        return [
            Question(**{name: read_value(name, value) for name, value in entry.items()})
            for entry in (read_result(path)["questions"] if path.exists() else [])
        ]
    except (UserError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is damaged, or is not from a race; move it away") from error


def save_questions(folder: Path, questions: Sequence[Question]) -> None:
    """The new ones come first. The latest earlier ones stay, as their runs do."""
    earlier = [question for question in load_questions(folder) if question not in questions]
    entries = [
        {name: value for name, value in asdict(q).items() if value != getattr(Question, name)}
        for q in (*questions, *earlier[:MAX_EARLIER])
    ]
    write_atomically(folder / FILE, json.dumps({"format": FORMAT, "questions": entries}, indent=1))
