# SPDX-License-Identifier: GPL-2.0-only
"""Numbers with either decimal mark."""

import re
from collections.abc import Iterable

from adhoc_charging.errors import UserError

MAX_LENGTH = 40
FORMS = {
    mark: re.compile(
        rf"\+?((\d+|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d{1,2})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def split_unit(cell: str) -> tuple[str, str]:
    """A cell's number, and the text after it."""
    plain = cell.replace("\u2019", "'")
    found = re.match(r".*\d", plain)
    return (found[0], plain[found.end() :].strip()) if found else ("", plain)


def list_marks(number: str) -> list[str]:
    """The decimal marks with which it is a number."""
    return [m for m, form in FORMS.items() if len(number) <= MAX_LENGTH and form.fullmatch(number)]


def find_proven_marks(numbers: Iterable[str]) -> set[str]:
    return {marks[0] for marks in map(list_marks, numbers) if len(marks) == 1}


def ungroup(number: str, mark: str) -> str:
    """For a number such as 2,500 in a file that proves the other mark to be its decimal one."""
    return number.replace(".,".replace(mark, ""), "") if len(list_marks(number)) > 1 else number


def find_mark(numbers: Iterable[str], delimiter: str) -> str | None:
    """The one decimal mark that a file proves to use."""
    proven = find_proven_marks(numbers)
    if not proven and delimiter != ";":
        return "."
    return proven.pop() if len(proven) == 1 else None


def make_plain(number: str, mark: str | None, place: str) -> str:
    """With a decimal point and without grouping, but with the digits that it was printed with."""
    marks = list_marks(number)
    if not marks:
        cause = "is negative" if list_marks(number.lstrip("-−")) else "is not a finite number"
        raise UserError(f"{place}: '{number[:MAX_LENGTH]}' {cause}")
    if len(marks) > 1 and (own := re.search("[.,]", number)):
        if own[0] != mark:
            raise UserError(
                f"{place}: '{number}' is ambiguous: its '{own[0]}' may mark decimals or "
                "thousands; add a fourth decimal, or remove the mark"
            )
        marks = [own[0]]
    grouping = ",. '".replace(marks[0], "")
    return re.sub(f"[{grouping}]", "", number).replace(",", ".")
