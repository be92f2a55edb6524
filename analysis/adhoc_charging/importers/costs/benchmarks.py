# SPDX-License-Identifier: GPL-2.0-only
"""From the lines of a tool's benchmark to the rows of a cost table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from adhoc_charging.errors import UserError
from adhoc_charging.importers.costs.checks import check_figure, check_name
from adhoc_charging.importers.costs.figures import Timing, warn_of_weak_figures
from adhoc_charging.importers.text import Line, warn
from adhoc_charging.schemes import name_scheme
from adhoc_charging.toolchain.programs import Json

MAX_LINE = 400
MAX_NAMED = 20


@dataclass
class Benchmark:
    lines: Sequence[Line]
    left_out: list[tuple[Line, str]] = field(default_factory=list)
    """With the cause. One odd line does not cost the others."""

    def match(self, tool: str, sign: str, form: str) -> Iterator[tuple[Line, re.Match[str]]]:
        """A line with the tool's `sign` must have its whole `form`, or a figure would be lost."""
        has_sign = re.compile(sign).search
        for line in self.lines:
            if not has_sign(line.text):
                continue
            if len(line.text) <= MAX_LINE and (m := re.search(form, " ".join(line.text.split()))):
                yield line, m
            else:
                self.left_out.append((line, f"it is not a whole line of {tool}'s benchmark"))

    def tabulate(self, found: Mapping[str, Sequence[Timing]]) -> list[Json]:
        """`found` has each tool's timings."""
        schemes = self._group(found)
        rows = []
        for scheme, (source, operations) in schemes.items():
            try:
                rows.append(make_row(scheme, operations) | {"source": source})
            except ValueError as error:
                self.left_out.append((next(iter(operations.values())).line, str(error)))
        self._name_left_out(has_rows=bool(rows))
        warn_of_weak_figures(
            [
                operations.get(name) or replace(operations[other], operation=name, ms=None)
                for _, operations in schemes.values()
                for name, other in (("sign", "verify"), ("verify", "sign"))
            ]
        )
        return rows

    def _group(
        self, found: Mapping[str, Sequence[Timing]]
    ) -> dict[str, tuple[str, dict[str, Timing]]]:
        """Of a scheme that is there twice, nobody can say which figures are meant."""
        schemes: dict[str, tuple[str, dict[str, Timing]]] = {}
        repeats: dict[str, tuple[Line, str]] = {}
        timings = ((timing, source) for source in found for timing in found[source])
        for timing, source in sorted(timings, key=lambda pair: pair[0].line.number):
            scheme = re.sub("[,;]", "-", name_scheme(timing.scheme))
            own_source, operations = schemes.setdefault(scheme, (source, {}))
            first = operations.setdefault(timing.operation, timing)
            if first is not timing or own_source != source:
                number = next(iter(operations.values())).line.number
                repeats.setdefault(scheme, (timing.line, f"{scheme} is already on line {number}"))
        if len(repeats) > 1:
            line, cause = next(iter(repeats.values()))
            raise UserError(f"{line.place}: {cause}; keep one benchmark of a scheme in a file")
        self.left_out += [(line, f"{cause}, which goes too") for line, cause in repeats.values()]
        return {scheme: entry for scheme, entry in schemes.items() if scheme not in repeats}

    def _name_left_out(self, *, has_rows: bool) -> None:
        causes: dict[str, list[Line]] = {}
        for line, cause in sorted(self.left_out, key=lambda pair: pair[0].number):
            if not has_rows:
                raise UserError(f"{line.place}: {cause}")
            causes.setdefault(cause, []).append(line)
        for cause, lines in causes.items():
            numbers = ", ".join(str(line.number) for line in lines[:MAX_NAMED])
            more = f" and {len(lines) - MAX_NAMED} more" * (len(lines) > MAX_NAMED)
            warn(f"{lines[0].file}: leaving out line {numbers}{more}: {cause}")


def make_row(scheme: str, operations: Mapping[str, Timing]) -> Json:
    check_name(scheme)
    row: Json = {"scheme": scheme}
    for name, timing in operations.items():
        values = {f"{name}_ms": timing.ms and timing.ms.value, f"{name}_sd_ms": timing.sd_ms}
        row |= {column: check_figure(column, value) for column, value in values.items() if value}
    return row
