# SPDX-License-Identifier: GPL-2.0-only
"""Simulating, round by round, only the runs that the decider asks for."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from adhoc_charging.decide.crossovers import PROBES, Crossover, find_crossovers
from adhoc_charging.decide.tracks import Track
from adhoc_charging.decide.verdict import Verdict
from adhoc_charging.questions.candidates import vary_strength
from adhoc_charging.questions.networks import Network
from adhoc_charging.questions.question import Question
from adhoc_charging.questions.storage import load_questions, save_questions
from adhoc_charging.results.csv_files import csv_files_on_failure, write_csv_files
from adhoc_charging.results.runs import RunReader, Runs
from adhoc_charging.results.store import Store
from adhoc_charging.results.sweeps import Wanted, find_missing, run_missing
from adhoc_charging.sweeping.plan import Setting
from adhoc_charging.sweeping.runner import Means

RUNS_FOR_A_NETWORK = 300
"""What a race may spend, unless it is told otherwise."""
SIDE_RUNS = 5
"""Without signatures, and under a protocol that is only compared."""
PROBES_FOR_A_CROSSOVER = 2
RUNS_FOR_A_PROBE = 10
BAR_AFTER_SECONDS = 3


@dataclass(frozen=True)
class Programme:
    """What a race is to find out."""

    fields: Sequence[Sequence[Track]]
    """For each protocol, its networks with the question."""
    further_strengths: Sequence[int] = ()
    """For which the question is answered too."""
    maps_strengths: bool = False
    """Whether the first protocol's is settled for every level of security of the table."""
    compared_protocol: str | None = None
    """Under which the first protocol's choices run too."""


@dataclass(frozen=True)
class Outcome:
    verdicts: list[list[Verdict]]
    """For each question, those of its networks."""
    runs: Runs
    """Everything in the folder."""
    failures: int


def list_wishes(track: Track, verdicts: Sequence[Verdict], runs: Runs) -> list[Setting]:
    """Unsigned runs come first if they may spare those of several candidates."""
    wishes = [
        replace(track.settings[key], runs=count)
        for verdict in verdicts
        for key, count in verdict.list_wanted().items()
        if key in track.settings
    ]
    if not track.unsigned:
        return wishes
    unsigned = replace(track.unsigned, runs=max(SIDE_RUNS, *(v.baseline_wanted for v in verdicts)))
    comes_first = unsigned.runs > SIDE_RUNS and wishes and find_missing([unsigned], Path(), runs)[0]
    return [unsigned] if comes_first else [replace(unsigned, runs=SIDE_RUNS), *wishes]


class Race:
    def __init__(
        self, programme: Programme, folder: Path, means: Means, max_runs: int | None
    ) -> None:
        self._programme, self._folder, self._means = programme, folder, means
        self._tracks = [track for field in programme.fields for track in field]
        self._max_runs = max_runs or RUNS_FOR_A_NETWORK * len(self._tracks)
        self._readers = {place: RunReader(place) for place in (folder, folder / PROBES)}
        self._heard: dict[Track, tuple[int, list[Verdict]]] = {}
        self._keys: set[str] = set()
        self._failed: set[str] = set()
        self._failures = self._rounds = 0
        self._is_cut_short = False
        self._verdicts: list[list[Verdict]] = []

    def run(self, command: str) -> Outcome:
        store, reader = Store(self._folder), self._readers[self._folder]
        store.claim()
        load_questions(self._folder)  # Another's file of that name is refused.
        with store.locked():
            runs = reader.read()
            for track in self._tracks:  # A folder of other code is refused before it is touched.
                find_missing(list(track.settings.values()), self._folder, runs)
                track.admit_stored(runs)
            store.note_command(command)
            asked = [self._ask(field[0]) for field in self._programme.fields]
            save_questions(self._folder, [q for both in zip(*asked, strict=True) for q in both])
            with csv_files_on_failure(self._folder):
                while self._advance():
                    pass
                self._run_round(self._list_compared(), self._folder)
                runs = reader.read()
                write_csv_files(self._folder, runs)
        if self._is_cut_short:
            message = f"warning: the limit of {self._max_runs} runs is spent; see --max-runs"
            print(message, file=sys.stderr)
        return Outcome(self._verdicts, runs, self._failures)

    def _advance(self) -> bool:
        """Decide on what is stored, and run the next round. Return whether there was one."""
        runs, programme = self._readers[self._folder].read(), self._programme
        verdicts, wishes = {track: self._consult(track, runs) for track in self._tracks}, []
        for track, found in verdicts.items():
            self._keys |= track.keys
            wishes += [] if track.keys & self._failed else list_wishes(track, found, runs)
        self._verdicts = [
            [verdicts[track][number] for track in field]
            for number in range(1 + len(programme.further_strengths))
            for field in programme.fields
        ]
        if self._run_round(wishes, self._folder):
            return True
        crossovers = [c for row in self._verdicts for c in find_crossovers(row, self._folder)]
        probes = [setting for crossover in crossovers for setting in self._list_probes(crossover)]
        return self._run_round(probes, self._folder / PROBES)

    def _ask(self, track: Track) -> list[Question]:
        strengths = [track.question.security_bits, *self._programme.further_strengths]
        return [replace(track.question, security_bits=bits) for bits in strengths]

    def _consult(self, track: Track, runs: Runs) -> list[Verdict]:
        """On what is asked, and then on the other strengths. Only new runs change a verdict."""
        if self._heard.get(track, (None,))[0] != len(track.select(runs)):
            maps = self._programme.maps_strengths and track in self._programme.fields[0]
            more = vary_strength(track.question, track.network.costs) if maps else []
            verdicts = track.consult(runs, list(dict.fromkeys([*self._ask(track), *more])))
            self._heard[track] = len(track.select(runs)), verdicts
        return self._heard[track][1]

    def _find_track(self, network: Network) -> Track:
        return next(track for track in self._tracks if track.network.config is network.config)

    def _list_compared(self) -> list[Setting]:
        protocol, settings = self._programme.compared_protocol, []
        for verdict in self._verdicts[0]:
            if protocol and verdict.choice:
                track = self._find_track(verdict.network)
                settings += track.plan([verdict.choice.key], SIDE_RUNS, protocol=protocol)
        self._keys |= {setting.key for setting in settings}
        return settings

    def _list_probes(self, crossover: Crossover) -> list[Setting]:
        """The two schemes halfway between the radii at which they trade places."""
        below = crossover.ends[0]
        if below.axis != "radius" or not 2 <= len(crossover.gaps) < 2 + PROBES_FOR_A_CROSSOVER:
            return []
        low, high = crossover.find_bracket()
        middle = round((low + high) / 2)
        keys = [choice.key for choice in crossover.choices if low < middle < high]
        return self._find_track(below).plan(keys, RUNS_FOR_A_PROBE, radius=str(middle))

    def _count_spent(self) -> int:
        """Stored runs count, so that the same command again has nothing to do."""
        own, probes = (reader.read().names for reader in self._readers.values())
        return sum(name.rpartition("-run")[0] in self._keys for name in own) + len(probes)

    def _run_round(self, wishes: Sequence[Setting], folder: Path) -> bool:
        """Return whether anything ran."""
        stored = self._readers[folder].read()
        wishes = [setting for setting in wishes if setting.key not in self._failed]
        missing = find_missing(wishes, folder, stored)[0] if wishes else []
        lacking: list[Wanted] = list({wanted.name: wanted for wanted in missing}.values())
        spent = self._count_spent()
        batch = lacking[: max(0, self._max_runs - spent)]
        if not batch:
            self._is_cut_short |= bool(lacking)
            return False
        self._rounds += 1
        count = len({wanted.setting.key for wanted in batch})
        progress = f"Round {self._rounds}: runs {spent + 1} to {spent + len(batch)}"
        print(f"{progress}, of {count} setting{'s' * (count > 1)}", file=sys.stderr)
        self._failures += run_missing(
            Store(folder), batch, self._means, stored.provenance, BAR_AFTER_SECONDS
        )
        finished = self._readers[folder].read().names
        self._failed |= {wanted.setting.key for wanted in batch if wanted.name not in finished}
        return True
