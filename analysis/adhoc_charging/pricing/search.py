# SPDX-License-Identifier: GPL-2.0-only
"""Simulating, round by round, the runs that the range of rewards needs."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.pricing import reward_range, trials
from adhoc_charging.pricing.economy import Economy, list_economies
from adhoc_charging.pricing.reward_range import RewardRange, read_range
from adhoc_charging.protocols import PROTOCOLS
from adhoc_charging.results.csv_files import csv_files_on_failure, write_csv_files
from adhoc_charging.results.runs import KEY, PATH, RunReader
from adhoc_charging.results.store import Store, read_result
from adhoc_charging.results.sweeps import Wanted, find_missing, run_missing
from adhoc_charging.sweeping.plan import Setting, plan_settings
from adhoc_charging.sweeping.progress import say
from adhoc_charging.sweeping.runner import Means

FIRST_RUNS = 5
WIDEST_INTERVAL = 0.1
"""The half-width of the least reward's, as a share of its mean, at which more runs are needed."""


def require_searchable(settings: Sequence[Setting]) -> None:
    for setting in settings:
        if obstacle := reward_range.find_obstacle(setting.description["config"]):
            raise UserError(f"prices --simulate needs {obstacle}")


def add_cheat(setting: Setting, option: str) -> Setting:
    """After the setting's own cheats, so that those fall on the same nodes."""
    config = setting.description["config"]
    cheats = option if config["cheat"] == "none" else f"{config['cheat']}+{option}"
    arguments = [word for word in setting.arguments if not word.startswith("--cheat=")]
    return replace(
        setting,
        arguments=(*arguments, f"--cheat={cheats}"),
        description=setting.description | {"config": config | {"cheat": cheats}},
    )


def is_settled(found: RewardRange) -> bool:
    return not (
        found.verdict == reward_range.UNDECIDED
        or found.least.ci95 > WIDEST_INTERVAL * found.least.mean
        or any(cheat.verdict == reward_range.MAY_PAY for cheat in found.cheats)
    )


class Search:
    def __init__(self, settings: Sequence[Setting], folder: Path, means: Means) -> None:
        self._settings = {setting.key: setting for setting in settings}
        self._folder, self._means, self._reader = folder, means, RunReader(folder)
        self._tried: set[str] = set()
        self.failures = {folder: 0, folder / trials.FOLDER: 0}

    def run(self, most_runs: int, command: str) -> list[Economy]:
        """Each setting that is not settled gets twice the run numbers, up to `most_runs`."""
        store = Store(self._folder)
        store.claim()
        with store.locked():
            find_missing(list(self._settings.values()), self._folder, self._reader.read())
            store.note_command(command)
            (self._folder / trials.FOLDER).mkdir(exist_ok=True)
            with csv_files_on_failure(self._folder):
                keys, count = list(self._settings), FIRST_RUNS
                while keys:
                    ranges = self._advance(keys, min(count, most_runs))
                    keys = [key for key, found in ranges.items() if not is_settled(found)]
                    keys, count = keys * (count < most_runs), 2 * count
                ranges = self._read_ranges(self._settings)
                self._try([w for found in ranges.values() for w in self._confirm(found)])
                write_csv_files(self._folder, self._reader.read())
        return list(self._read_economies(self._settings).values())

    def _read_economies(self, keys: Collection[str]) -> dict[str, Economy]:
        economies = {e.runs[KEY].iloc[0]: e for e in list_economies(self._reader.read())}
        return {key: economy for key, economy in economies.items() if key in keys}

    def _read_ranges(self, keys: Collection[str]) -> dict[str, RewardRange]:
        ranges = {key: read_range(e, self._folder) for key, e in self._read_economies(keys).items()}
        return {key: found for key, found in ranges.items() if found}

    def _advance(self, keys: Sequence[str], count: int) -> dict[str, RewardRange]:
        say(f"Run numbers 1 to {count} of {len(keys)} setting{'s' * (len(keys) > 1)}")
        settings = [replace(self._settings[key], runs=count) for key in keys]
        self._run(find_missing(settings, self._folder, self._reader.read())[0], self._folder)
        economies = self._read_economies(keys)
        self._try([w for e in economies.values() for w in self._list_trials(e, count, None)])
        inside = [found for found in self._read_ranges(keys).values() if found.ends]
        self._try([w for found in inside for w in self._list_trials(found.economy, count, found)])
        return self._read_ranges(keys)

    def _list_trials(
        self, economy: Economy, count: int, found: RewardRange | None
    ) -> Iterator[Wanted]:
        """The refusals, or with a range the cheats that have no verdict yet."""
        judged = {
            cheat[:2]
            for cheat in (found.cheats if found else [])
            if cheat.verdict != reward_range.MAY_PAY
        }
        for key, run, path in economy.runs[[KEY, "run", PATH]].itertuples(index=False):
            honest = read_result(path)
            reward = honest["config"].get("reward")
            if any(node.get("price", reward) != reward for node in honest["nodes"]):
                raise UserError("prices --simulate needs one reward for all, so no column price")
            for trial in (trials.list_cheats if found else trials.list_refusals)(honest):
                if (trial.role, trial.behaviour) not in judged and (run <= count or not found):
                    setting = add_cheat(self._settings[key], trial.option)
                    yield Wanted(trials.name_trial(key, run, trial.option), setting, run)

    def _confirm(self, found: RewardRange) -> Iterator[Wanted]:
        """The first runs again, with rational nodes and a reward in the middle of the range."""
        config, key = found.economy.config, found.economy.runs[KEY].iloc[0]
        if found.middle and config["cheat"] == "none":
            scale = found.middle / config[found.option]
            split = (word[2:].partition("=") for word in self._settings[key].arguments)
            grid = {name: [value] for name, _, value in split}
            grid["cheat"] = [reward_range.ALL_RATIONAL]
            for name in PROTOCOLS[config["protocol"]].rewards:
                grid[name] = [f"{scale * config[name]:.6g}"]
            (setting,) = plan_settings(config["scenario"], grid, 1, 1, warn=False)
            for run in found.economy.runs["run"][:FIRST_RUNS]:
                yield Wanted(trials.name_trial(key, run, found.rational_trial), setting, run)

    def _try(self, wanted: Sequence[Wanted]) -> None:
        folder = self._folder / trials.FOLDER
        stored = {path.stem for path in Store(folder).paths()}
        self._run([one for one in wanted if one.name not in stored], folder)

    def _run(self, missing: Sequence[Wanted], folder: Path) -> None:
        """A run that has failed is not repeated."""
        new = list({one.name: one for one in missing if one.name not in self._tried}.values())
        self._tried |= {one.name for one in new}
        provenance = self._reader.read().provenance
        self.failures[folder] += run_missing(Store(folder), new, self._means, provenance, 3)
