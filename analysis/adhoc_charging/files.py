# SPDX-License-Identifier: GPL-2.0-only
"""Writing files so that a crash or a spreadsheet does no harm."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from adhoc_charging.errors import UserError

if TYPE_CHECKING:
    import pandas as pd


def is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 - Path.is_file raises for a name that is too long


def to_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def as_text(name: str) -> str:
    """A file's name in one line of Unicode, whatever bytes it has."""
    return os.fsencode(name).decode(errors="replace").replace("\n", " ").replace("\r", " ")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leave the file either whole or as it was. It keeps its mode, and a link stays a link."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout.
            path.write_bytes(to_bytes(content))
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(to_bytes(content))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def defuse(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell


def format_csv(frame: "pd.DataFrame") -> str:
    safe = (
        frame.astype(object).apply(lambda column: [defuse(cell) for cell in column])
        if len(frame)
        else frame
    )
    return safe.to_csv(index=False, float_format="%.15g")
