# SPDX-License-Identifier: GPL-2.0-only

import os
from contextlib import suppress
from pathlib import Path

import pytest

from adhoc_charging.cli import simulating
from adhoc_charging.errors import UserError
from adhoc_charging.results import experiments
from adhoc_charging.sweeping.jobs import Job
from adhoc_charging.sweeping.runner import Means, run_beside


@pytest.fixture
def short_longest(monkeypatch):
    monkeypatch.setattr(experiments, "LONGEST", "cheats")


def test_an_experiment_beside_other_work_stores_what_it_stores_alone(short_longest, tmp_path):
    with experiments.run_longest_beside(tmp_path / "beside"):
        assert not (tmp_path / "beside").exists()
    experiments.run_experiments(["cheats"], tmp_path / "alone", Means(1))
    beside, alone = (tmp_path / name / "experiments/cheats.json" for name in ("beside", "alone"))
    assert beside.read_bytes() == alone.read_bytes()


def test_a_stored_experiment_is_not_run_beside_other_work(short_longest, tmp_path):
    experiments.run_experiments(["cheats"], tmp_path, Means(1))
    stored = tmp_path / "experiments/cheats.json"
    before = stored.stat().st_ino
    with experiments.run_longest_beside(tmp_path):
        pass
    assert stored.stat().st_ino == before


def test_an_experiment_beside_other_work_does_not_join_those_of_other_code(short_longest, tmp_path):
    experiments.save_experiment(tmp_path, "signing", "release 0.1", {"rows": []})
    with pytest.raises(UserError, match="would mix"), experiments.run_longest_beside(tmp_path):
        pass
    assert list(experiments.load_experiments(tmp_path)) == ["signing"]


def test_a_study_refuses_experiments_of_other_code_before_it_stores_a_run(cli, tmp_path):
    experiments.save_experiment(tmp_path, "signing", "release 0.1", {"rows": []})
    assert "would mix" in cli.refusal("study --max-runs 1 --out", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["experiments"]


def test_a_running_job_ends_when_the_block_beside_it_fails(tmp_path):
    started, script = tmp_path / "started", tmp_path / "endless"
    os.mkfifo(started)
    script.write_text(f"#!/bin/sh\necho $$ > {started}\nexec sleep 600\n")
    script.chmod(0o755)
    with suppress(KeyError), run_beside(Job(script)):
        process = Path("/proc", started.read_text().strip())
        assert process.exists()
        raise KeyError
    assert not process.exists()


@pytest.mark.parametrize(
    ("options", "beside"),
    [([], ["cheats"]), (["--jobs=2"], []), (["--scheduler=unused"], []), (["--nodes=9"], [])],
)
def test_only_a_study_that_has_all_cores_runs_an_experiment_beside_its_race(
    short_longest, monkeypatch, tmp_path, options, beside
):
    monkeypatch.setattr(simulating, "run_study", lambda *_: None)
    monkeypatch.setattr(experiments, "run_experiments", lambda *_: None)
    simulating.study_command.main([f"--out={tmp_path}", *options], standalone_mode=False)
    assert list(experiments.load_experiments(tmp_path)) == beside


@pytest.mark.parametrize(
    "command", ["study --out", "experiment cheats --out", "simulate line --device"]
)
def test_a_path_that_the_system_refuses_gets_one_message(cli, tmp_path, command):
    assert "File name too long" in cli.refusal(command, tmp_path / ("x" * 300))


def test_a_study_without_scenario_options_adds_the_quick_experiments(cli, tmp_path):
    cli("study --dry-run --out", tmp_path / "dry")
    assert not (tmp_path / "dry").exists()
    messages = cli("study --max-runs 1 --out", tmp_path).stderr
    assert all(name in messages for name in experiments.QUICK)
    assert set(experiments.load_experiments(tmp_path)) == set(experiments.QUICK)
    assert (tmp_path / "figures/newcomer.png").exists()
