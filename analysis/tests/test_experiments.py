# SPDX-License-Identifier: GPL-2.0-only

import pytest

from adhoc_charging.errors import UserError
from adhoc_charging.results import experiments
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


def test_a_program_beside_a_block_ends_when_the_block_fails():
    with pytest.raises(KeyError), run_beside("demonstrator") as wait_for_result:
        raise KeyError
    with pytest.raises(
        UserError, match=r"charging-demonstrator (was stopped|ended with status -9)"
    ):
        wait_for_result()


def test_a_study_without_scenario_options_adds_the_quick_experiments(cli, tmp_path):
    cli("study --dry-run --out", tmp_path / "dry")
    assert not (tmp_path / "dry").exists()
    cli("study --max-runs 1 --out", tmp_path)
    assert set(experiments.load_experiments(tmp_path)) == set(experiments.QUICK)
    assert (tmp_path / "figures/newcomer.png").exists()
