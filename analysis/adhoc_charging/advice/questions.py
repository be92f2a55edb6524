# SPDX-License-Identifier: GPL-2.0-only
"""What a folder's races were asked, so that its report answers the same."""

import json
from collections.abc import Sequence
from pathlib import Path
from types import UnionType

from adhoc_charging.advice.needs import Needs, Question
from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.results.store import FORMAT, read_result

FILE = "questions.json"
MAX_EARLIER = 3
KINDS: dict[str, type | UnionType] = {
    "minimize": str,
    "protocol": str,
    "schemes": list,
    "sign_every": list,
    "signing": str,
    "further": list,
}
"""Of the values that are not numbers."""


def load_questions(folder: Path) -> list[Question]:
    path = folder / FILE
    if not path.exists():
        return []
    try:
        questions: list[Question] = read_result(path)["questions"]
        if not all(
            isinstance(q[name], KINDS.get(name, int | float)) for q in questions for name in q
        ):
            raise TypeError
    except (UserError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is damaged; delete it, and repeat the race") from error
    return questions


def save_questions(folder: Path, questions: Sequence[Question]) -> None:
    """The new ones come first. The latest earlier ones stay, as their runs do."""
    new = [
        {
            name: value
            for name, value in q.items()
            if name == "sign_every" or value != getattr(Needs, name, None)
        }
        for q in questions
    ]
    new = json.loads(json.dumps(new))
    earlier = [question for question in load_questions(folder) if question not in new]
    text = json.dumps({"format": FORMAT, "questions": new + earlier[:MAX_EARLIER]}, indent=1)
    write_atomically(folder / FILE, text)
