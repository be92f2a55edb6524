# SPDX-License-Identifier: GPL-2.0-only
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from adhoc_charging.results.store import Store

LINE = "sweep --scenario line --packets 5"


def test_each_combination_runs_once_for_each_number(cli, tmp_path):
    done = cli(
        f"{LINE} --relays 1,3 --protocol=none,sprite --scheme ecdsa-163,rsa-1024 --runs 2 --out",
        tmp_path,
    )
    assert done.stdout.strip() == str(tmp_path / "runs.csv")
    assert "12/12" in done.stderr
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert runs.groupby(["protocol", "relays"])["run"].apply(sorted).to_dict() == {
        ("none", 1): [1, 2],
        ("none", 3): [1, 2],
        ("sprite", 1): [1, 1, 2, 2],
        ("sprite", 3): [1, 1, 2, 2],
    }
    assert (runs["mean_relays"] == runs["relays"]).all()
    assert set(runs["crypto"].dropna()) == {"modelled"}


def test_a_stored_result_is_what_simulate_prints(cli, tmp_path):
    cli(f"{LINE} --runs 1 --out", tmp_path)
    (path,) = Store(tmp_path).paths()
    stored = json.loads(path.read_text())
    assert stored == cli.json("simulate line --packets 5 --crypto modelled")
    assert stored["format"] == 1
    assert stored["config"]["module_version"] in cli("--version").stdout
    assert stored["config"]["ns3_version"].startswith("3")


def test_extending_a_sweep_gives_what_one_sweep_gives(cli, tmp_path):
    cli(f"{LINE} --relays 2 --runs 1 --jobs 1 --out", tmp_path / "steps")
    done = cli(f"{LINE} --relays 1,2 --runs 2 --jobs 1 --out", tmp_path / "steps")
    assert "4 runs, of which 1 are already stored" in done.stderr
    cli(f"{LINE} --relays 1,2 --runs 2 --jobs 2 --out", tmp_path / "once")
    assert (tmp_path / "steps/runs.csv").read_text() == (tmp_path / "once/runs.csv").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--runs 1 --scheme ecdsa-163,rsa-1000", "unknown scheme 'rsa-1000'"),
        ("--runs 1 --run 4", "use --runs"),
        ("--runs 1 --relays 1 --relays 2", "given twice"),
        ("--runs 1 --relays 1, 2", "unexpected argument '2'"),
        ("--runs 1 --protocol none --sign-every 2", "add a protocol such as scp"),
        ("--runs 1 --nodes 5", "only the scenario manet has the option nodes"),
        ("--runs 0", "--runs"),
        ("--runs 1000000", "exceed the limit"),
    ],
)
def test_a_mistake_is_found_before_anything_runs(cli, tmp_path, options, cause):
    assert cause in cli.refusal(f"{LINE} {options} --out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_study_file_is_told_which_scenario_has_its_option(cli, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('runs = 1\nout = "out"\nrelays = [1, 2]\n')
    assert 'scenario = "line" in a study file' in cli.refusal("sweep", study)
    assert "2 runs" in cli("sweep", study, "--scenario=line", "--dry-run").stdout


def test_results_of_other_costs_or_code_are_not_mixed(cli, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text("scheme,sign_ms,verify_ms\necdsa-163,1,2\n")
    sweep = (f"{LINE} --runs 1 --device", table, "--out", tmp_path)
    cli(*sweep)
    table.write_text("scheme,sign_ms,verify_ms\necdsa-163,1,3\n")
    assert "two different cost tables" in cli.refusal(*sweep)
    (path,) = Store(tmp_path).paths()
    path.write_text(path.read_text().replace('"ns3_version": "', '"ns3_version": "0'))
    assert "on ns-03" in cli.refusal(*sweep)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"form', "cannot read"),
        ("[]", "not a result"),
        ('{"format": 2}', "has format 2"),
        ('{"format": 1}', "not a whole result"),
    ],
)
def test_a_damaged_result_is_named(cli, tmp_path, content, cause):
    Store(tmp_path).save("damaged", content)
    message = cli.refusal("report", tmp_path)
    assert cause in message
    assert "damaged.json" in message


def test_values_that_come_to_the_same_settings_are_named(cli, tmp_path):
    done = cli(f"{LINE} --alpha 50,60 --relays 1,2 --runs 1 --dry-run --out", tmp_path)
    assert (
        done.stderr
        == "warning: the values of --alpha give the same settings, so only the first runs\n"
    )


def test_a_cpu_that_works_without_charging_has_its_settings_recorded(cli, tmp_path):
    load = "--radio disk --protocol none --packet-cost 0.05 --rate 100 --cpu-power-mw 400"
    cli(f"{LINE} {load} --cpu-queue 0,64 --runs 1 --out", tmp_path)
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert runs.set_index("cpu_queue")["delivered"].to_dict() == {0: 1, 64: 5}
    assert runs["cpu_j_is_derived"].all()


def test_runs_that_vary_l_get_no_report(cli, tmp_path):
    result = cli.json("simulate line --packets 2")
    result["config"]["varied"] = "sign_every tolerance"
    Store(tmp_path).save("varied", json.dumps(result))
    assert "one SignEvery for all nodes" in cli.refusal("report", tmp_path)


def test_a_folder_that_is_busy_or_no_folder_is_refused(cli, tmp_path):
    with Store(tmp_path).locked():
        assert "another sweep" in cli.refusal(f"{LINE} --runs 1 --out", tmp_path)
    assert "folder: it is a file" in cli.refusal(f"{LINE} --runs 1 --out", tmp_path / ".lock")


def test_a_crashed_run_is_recorded_and_made_up_for_later(cli, sabotage, tmp_path):
    sweep = (f"{LINE} --runs 3 --out", tmp_path)
    done = cli(*sweep, status=1, env=sabotage(2, "kill -SEGV $$"))
    assert "simulate line --crypto=modelled --packets=5 --run=2" in done.stderr
    assert list(pd.read_csv(tmp_path / "runs.csv")["run"]) == [1, 3]
    assert Store(tmp_path).count_failures() == 1
    cli(*sweep)
    assert list(pd.read_csv(tmp_path / "runs.csv")["run"]) == [1, 2, 3]
    assert Store(tmp_path).count_failures() == 0


def test_an_interrupt_ends_the_children_and_keeps_finished_runs(cli, sabotage, tmp_path):
    pid_file = tmp_path / "pid"
    environment = sabotage(
        2, f'echo $$ > "{pid_file}.new"; mv "{pid_file}.new" "{pid_file}"; exec sleep 600'
    )
    command = [*cli.command, *LINE.split(), "--runs=3", "--jobs=1", f"--out={tmp_path}"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as sweep:
        while not (pid_file.exists() and Store(tmp_path).paths()):  # Run 2 can start first.
            assert sweep.poll() is None
            time.sleep(0.05)
        sweep.send_signal(signal.SIGTERM)
    assert sweep.returncode == 130
    assert not Path("/proc", pid_file.read_text().strip()).exists()
    assert len(Store(tmp_path).paths()) == 1
    assert Store(tmp_path).count_failures() == 0


@pytest.mark.parametrize(
    ("first", "status", "last_line"),
    [
        ("KeyboardInterrupt", 130, "interrupted; finished runs are kept"),
        ("ValueError", 1, "AttributeError: in the clean-up"),
    ],
)
def test_a_library_that_fails_to_clean_up_hides_no_interrupt(tmp_path, first, status, last_line):
    script = f"""
import tqdm
from adhoc_charging.cli import main

def write(*arguments, **options):
    try:
        raise {first}
    finally:
        raise AttributeError("in the clean-up")

tqdm.tqdm.write = write
main()
"""
    command = [sys.executable, "-c", script, *LINE.split(), "--runs=1", f"--out={tmp_path}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (status, last_line)
    assert list(pd.read_csv(tmp_path / "runs.csv")["run"]) == [1]
