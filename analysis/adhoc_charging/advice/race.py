# SPDX-License-Identifier: GPL-2.0-only
"""Simulating, round by round, only the runs that the decider asks for."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from adhoc_charging.advice.changes import PROBES, Change, find_changes
from adhoc_charging.advice.confirming import RUNS_FOR_A_NETWORK
from adhoc_charging.advice.networks import Advice, Network, advise
from adhoc_charging.advice.policies import EVERY, Level
from adhoc_charging.advice.questions import save_questions
from adhoc_charging.advice.recommend import FULL_RUNS
from adhoc_charging.advice.samples import MIN_RUNS
from adhoc_charging.advice.tracks import Track, spell_level
from adhoc_charging.results.csv_files import csv_files_on_failure, write_csv_files
from adhoc_charging.results.runs import KEY, RunReader, Runs
from adhoc_charging.results.store import Store
from adhoc_charging.results.sweeps import Wanted, find_missing, run_missing
from adhoc_charging.sweeping.plan import Setting, plan_settings
from adhoc_charging.sweeping.runner import Means
from adhoc_charging.toolchain.programs import BROADCASTS

PROBES_FOR_A_CHANGE = 2
RUNS_FOR_A_CHANGE = 10
BAR_AFTER_SECONDS = 3


@dataclass(frozen=True)
class Outcome:
    answers: list[list[Advice]]
    """For each question, those of its networks."""
    runs: Runs
    """Everything in the folder."""
    failures: int


def consult(track: Track, runs: Runs) -> Advice | None:
    """None before the first run."""
    if runs.frame.empty:
        return None
    part = runs.frame[runs.frame[KEY].isin(track.keys)]
    return advise(replace(track.network, runs=part), track.question) if len(part) else None


def list_wishes(track: Track, advice: Advice | None, runs: Runs) -> list[Setting]:
    """The uncharged runs come first, since the model prunes by their routes."""
    if track.uncharged:
        baseline = replace(track.uncharged, runs=FULL_RUNS)
        if find_missing([baseline], Path(), runs)[0]:
            return [baseline]
    entrants = [replace(setting, runs=MIN_RUNS) for setting in track.candidates.values()]
    if advice is None:
        return entrants[:1]
    if advice.model.shares.empty and not track.uncharged:  # The fault may be the first scheme's.
        return entrants
    result = advice.recommendation
    if track.uncharged and result.choice and result.choice.sample and result.wants_uncharged:
        baseline = replace(track.uncharged, runs=result.choice.sample.last_run)
        if find_missing([baseline], Path(), runs)[0]:
            return [baseline]
    return [
        replace(track.candidates[key], runs=count) for key, count in result.list_wanted().items()
    ]


def name_entrant(setting: Setting) -> str:
    config = setting.description["config"]
    if not config["scheme"]:
        return (
            "no signatures"
            if config["traffic"] in BROADCASTS or config["sign_routing"] != "none"
            else "no charging"
        )
    return f"{config['scheme']} ({Level(config['sign_every'], config.get('signing', EVERY)).name})"


def find_track(network: Network, tracks: Sequence[Track]) -> Track:
    return next(track for track in tracks if track.network.config is network.config)


def list_ends(change: Change, tracks: Sequence[Track]) -> list[Setting]:
    """The two schemes again at an end that the change's interval does not stay clear of."""
    _, *limits = change.locate() if change.gaps else (0, 0, 0)
    return [
        replace(find_track(end, tracks).candidates[choice.key], runs=RUNS_FOR_A_CHANGE)
        for end, limit in zip(change.ends, limits, strict=True)
        if limit is None
        for choice in change.choices
    ]


def list_probes(change: Change, tracks: Sequence[Track], jobs: int) -> list[Setting]:
    """The two schemes halfway between the radii at which they trade places."""
    below = change.ends[0]
    if below.axis != "radius" or not 2 <= len(change.gaps) < 2 + PROBES_FOR_A_CHANGE:
        return []
    low, high = change.find_bracket()
    middle = round((low + high) / 2)
    track = find_track(below, tracks)
    grid = {
        **track.grid,
        "radius": [str(middle)],
        "scheme": [choice.cost.scheme for choice in change.choices],
        **spell_level(change.choices[0].level, track.question["protocol"]),
    }
    return (
        plan_settings(track.scenario, grid, RUNS_FOR_A_CHANGE, jobs) if low < middle < high else []
    )


class Race:
    def __init__(
        self, fields: Sequence[Sequence[Track]], folder: Path, means: Means, max_runs: int | None
    ) -> None:
        """`fields` has each question's networks."""
        self._fields, self._folder, self._means = fields, folder, means
        self._tracks = [track for field in fields for track in field]
        self._max_runs = max_runs or RUNS_FOR_A_NETWORK * len(self._tracks)
        self._readers = {place: RunReader(place) for place in (folder, folder / PROBES)}
        self._failed: set[str] = set()
        self._failures = self._rounds = 0
        self._is_cut_short = False
        self._answers: list[list[Advice]] = []

    def run(self, command: str) -> Outcome:
        store, reader = Store(self._folder), self._readers[self._folder]
        with store.locked():
            runs = reader.read()
            for track in self._tracks:  # A folder of other code is refused before it is touched.
                find_missing(track.settings, self._folder, runs)
            store.note_command(command)
            save_questions(self._folder, [field[0].question for field in self._fields])
            with csv_files_on_failure(self._folder):
                while self._advance():
                    pass
                runs = reader.read()
                write_csv_files(self._folder, runs)
        if self._is_cut_short:
            print(
                f"warning: the limit of {self._max_runs} runs is spent; see --max-runs",
                file=sys.stderr,
            )
        return Outcome(self._answers, runs, self._failures)

    def _advance(self) -> bool:
        """Decide on what is stored, and run the next round. Return whether there was one."""
        runs, tracks = self._readers[self._folder].read(), self._tracks
        advice = {id(track): consult(track, runs) for track in tracks}
        self._answers = [
            list(filter(None, (advice[id(t)] for t in field))) for field in self._fields
        ]
        going = [track for track in tracks if not track.keys & self._failed]
        wishes = [s for track in going for s in list_wishes(track, advice[id(track)], runs)]
        if self._run_round(wishes, self._folder):
            return True
        changes = [c for row in self._answers for c in find_changes(row, self._folder)]
        ends = [s for change in changes for s in list_ends(change, tracks)]
        return self._run_round(ends, self._folder) or self._run_round(
            [s for change in changes for s in list_probes(change, tracks, self._means.jobs)],
            self._folder / PROBES,
        )

    def _count_spent(self) -> int:
        """Stored runs count, so that the same command again has nothing to do."""
        keys = {key for track in self._tracks for key in track.keys}
        own, probes = (reader.read().names for reader in self._readers.values())
        return sum(name.rpartition("-run")[0] in keys for name in own) + len(probes)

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
        names = dict.fromkeys(name_entrant(wanted.setting) for wanted in batch)
        print(
            f"Round {self._rounds}: runs {spent + 1} to {spent + len(batch)}, of "
            f"{', '.join(names)}",
            file=sys.stderr,
        )
        self._failures += run_missing(
            Store(folder), batch, self._means, stored.provenance, BAR_AFTER_SECONDS
        )
        finished = self._readers[folder].read().names
        self._failed |= {wanted.setting.key for wanted in batch if wanted.name not in finished}
        return True
