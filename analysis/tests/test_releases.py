# SPDX-License-Identifier: GPL-2.0-only
"""Stored results of every release open, and the manual's Python names are there."""

import importlib
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import adhoc_charging
from adhoc_charging.questions.storage import load_questions, save_questions

FIXTURES = Path(__file__).with_name("fixtures")
RELEASES = ["0.1.0", "0.2.0", "0.3.0"]

PYTHON_NAMES = {
    "": "UserError compare load load_nodes plot prices recommend run sweep",
    ".costs": "Cost read_table read_tables signature_costs",
    ".equations": "expected_cpu_ms role_probability node_cpu_ms network_cpu_ms break_even_relays",
    ".key_sizes": "signature_bytes study_signature_bytes certificate_bytes RSA_BITS_BY_YEAR "
    "level_for_year RANGE_OF_USE",
    ".membership": "count_keys count_members pairwise_key_bytes certificate_flood_bytes "
    "break_even_members",
}


@pytest.mark.parametrize(("module", "names"), PYTHON_NAMES.items())
def test_the_released_python_names_are_there(module, names):
    assert set(names.split()) <= set(dir(importlib.import_module(f"adhoc_charging{module}")))


@pytest.mark.parametrize("release", RELEASES)
def test_stored_results_open_whole(cli, tmp_path, release):
    folder = shutil.copytree(FIXTURES / f"results-{release}", tmp_path / "old")
    before = pd.read_csv(folder / "runs.csv")
    cli("report", folder)
    assert " at 120 m" in (folder / "report.html").read_text()
    pd.testing.assert_frame_equal(pd.read_csv(folder / "runs.csv")[before.columns], before)
    assert (folder / "figures/newcomer.png").exists() == (folder / "experiments").exists()
    assert f"module {release} " in cli.refusal("sweep --scenario line --runs 1 --out", folder)


@pytest.mark.parametrize("release", RELEASES[:2])  # The third has no such reward.
def test_a_stored_break_even_reward_is_confirmed(cli, tmp_path, release):
    folder = shutil.copytree(FIXTURES / f"results-{release}", tmp_path / "old")
    cli("prices --confirm", folder)
    assert len(adhoc_charging.load(folder / "break-even"))


def test_the_questions_of_a_released_race_are_answered(cli, tmp_path):
    folder = shutil.copytree(FIXTURES / "results-0.3.0", tmp_path / "old")
    (question,) = load_questions(folder)
    assert (question.sign_every, question.further) == ((1, 2), ((10, "bundle"), (10, "hash-chain")))
    assert (
        "80 bits of security (too weak today), among ecdsa-163 and" in cli("report", folder).stdout
    )
    save_questions(folder, [question])
    stored = (
        json.loads((f / "questions.json").read_text()) for f in (folder, FIXTURES / "results-0.3.0")
    )
    assert next(stored) == next(stored)


@pytest.mark.parametrize("release", RELEASES[:2])  # The third is a race, whose rounds may change.
def test_a_releases_command_gives_its_results(cli, tmp_path, release):
    stored = FIXTURES / f"results-{release}"
    cli("", *(stored / "commands.txt").read_text().split()[1:-1], tmp_path)
    before = pd.read_csv(stored / "runs.csv").drop(
        # The default window refused honest packets, and the goodput ran to the last arrival.
        columns=["module_version", "ns3_version", "source_digest", "replay_window", "goodput_kbps"],
        errors="ignore",
    )
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "runs.csv")[before.columns], before)


def test_an_experiment_gives_its_released_rows(cli, tmp_path):
    cli("experiment newcomer --out", tmp_path)
    old, new = (
        json.loads((folder / "experiments/newcomer.json").read_text())
        for folder in (FIXTURES / "results-0.2.0", tmp_path)
    )
    assert new["rows"] == old["rows"]
