# SPDX-License-Identifier: GPL-2.0-only
"""Sweeps that are killed, run out of time or room, or run on a cluster."""

import json
import math
import os
import random
import resource
import select
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import pandas as pd
import pytest

from adhoc_charging.errors import UserError
from adhoc_charging.results.store import Store
from adhoc_charging.sweeping.cluster import WorkerWatch
from adhoc_charging.sweeping.progress import Progress, say

SWEEP = (
    "sweep --radio disk --routing source --nodes 20 --side 500 --duration 20 --radius 150,250 "
    "--protocol none,scp,sprite --device mine.csv --runs 4"
)
TABLE = "scheme,sign_ms,verify_ms,sign_sd_ms\necdsa-163,5,9,1\n"
RUNS = 24


@pytest.fixture
def home(tmp_path):
    (tmp_path / "mine.csv").write_text(TABLE)
    return tmp_path


@pytest.fixture(scope="module")
def undisturbed(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    (folder / "mine.csv").write_text(TABLE)
    cli(f"{SWEEP} --jobs 1 --out out", cwd=folder)
    return (folder / "out/runs.csv").read_text()


def start_and_wait(cli, home, stored, *more):
    """Return once that many runs are stored."""
    sweep = subprocess.Popen(
        [*cli.command, *SWEEP.split(), "--out=out", *more],
        cwd=home,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while len(Store(home / "out").paths()) < stored:
        assert sweep.poll() is None
        time.sleep(0.005)
    return sweep


def test_two_jobs_give_what_one_gives(cli, home, undisturbed):
    cli(f"{SWEEP} --jobs 2 --out out", cwd=home)
    assert (home / "out/runs.csv").read_text() == undisturbed


def test_a_sweep_that_is_killed_at_random_loses_nothing(cli, home, undisturbed):
    moments = sorted(random.sample(range(1, RUNS // 2), 3))
    for stored in moments:
        with start_and_wait(cli, home, stored) as sweep:
            time.sleep(random.uniform(0, 0.03))
            sweep.kill()
        assert sweep.returncode == -signal.SIGKILL
    cli(f"{SWEEP} --out out", cwd=home)
    assert (home / "out/runs.csv").read_text() == undisturbed, moments


class Cluster:
    def __init__(self, folder, processes):
        from distributed import Client

        self._folder, self._processes = folder, processes
        self.scheduler = self._start("scheduler", "--port=0")
        self.worker = self.add_worker()
        with Client(scheduler_file=str(folder / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(1, timeout=120)
            self.option = f"--scheduler={client.scheduler.address}"

    def add_worker(self):
        return self._start("worker", "--nthreads=1", "--no-nanny")

    def _start(self, role, *options):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            "--host=127.0.0.1",
            "--no-dashboard",
            "--dashboard-address=127.0.0.1:0",
            "--scheduler-file=scheduler.json",
            *options,
        ]
        process = self._processes.enter_context(
            subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        )
        self._processes.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    """Its workers are in a folder without mine.csv."""
    with ExitStack() as processes:
        yield Cluster(tmp_path_factory.mktemp("worker"), processes)


def test_a_cluster_whose_worker_is_replaced_gives_the_same(cli, home, undisturbed, cluster):
    with start_and_wait(cli, home, 5, cluster.option) as sweep:
        cluster.worker.kill()
        assert len(Store(home / "out").paths()) < RUNS
        cluster.add_worker()
    assert sweep.returncode == 0
    assert (home / "out/runs.csv").read_text() == undisturbed
    race = "recommend --simulate --relays 8 --radio disk --year 2015 --out"
    answer = cli(race, "here", cwd=home).stdout
    assert cli(race, "there", cluster.option, cwd=home).stdout == answer


def test_a_worker_gets_the_tables_of_a_layout_and_of_a_mix(cli, tmp_path, cluster):
    (tmp_path / "board.csv").write_text("scheme;sign/s;verify/s\necdsa-163;500;200\n")
    (tmp_path / "site.csv").write_text("x,y,device\n0,0,\n100,0,board.csv\n")
    for nodes in ("--layout site.csv", "--nodes 2 --device-mix 1:board.csv"):
        cli(
            f"sweep --radio disk --duration 4 --runs 1 {nodes} --out out",
            cluster.option,
            cwd=tmp_path,
        )
    results = [json.loads(path.read_text()) for path in tmp_path.glob("out/runs/*.json")]
    assert [result["nodes"][1]["device"] for result in results] == ["board.csv"] * 2


def test_a_worker_gets_the_converted_trace(cli, tmp_path, cluster):
    (tmp_path / "track.csv").write_text("time,node,x,y\n0,a,0,0\n0,b,100,0\n20,b,300,0\n")
    sweep = "sweep --radio disk --duration 4 --runs 1 --movement track.csv --out out"
    cli(sweep, cluster.option, cwd=tmp_path)
    (path,) = tmp_path.glob("out/runs/*.json")
    result = json.loads(path.read_text())
    assert result["config"]["movement"] == "track.csv"
    assert [node["end_position"] for node in result["nodes"]] == [[0, 0], [150, 0]]


class Stalling:
    """A user's script whose run number 2 waits for a child that does not end."""

    def __init__(self, cli, sabotage, folder):
        self._cli, self._pid_file, self.out = cli, folder / "pid", folder / "out"
        script = folder / "charging-line"
        sabotage(2, f'sleep 600 & echo $! > "{folder}/new"; mv "{folder}/new" "{folder}/pid"; wait')
        self.sweep = f"sweep --program {script} --packets 1 --runs 2"

    @contextmanager
    def stalled(self, line, **variables):
        """Yield the command's process. Once that has ended, the script's child must end too."""
        self._pid_file.unlink(missing_ok=True)
        with subprocess.Popen(
            [*self._cli.command, *line.split(), "--jobs=1", f"--out={self.out}"],
            env=os.environ | variables,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            while not (self._pid_file.exists() and Store(self.out).paths()):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            child = os.pidfd_open(int(self._pid_file.read_text()))
            try:
                yield process
                assert select.select([child], [], [], 120)[0]
            finally:
                process.kill()
                os.close(child)

    def list_runs(self):
        """Those in runs.csv, which must also be those in nodes.csv."""
        runs, nodes = (pd.read_csv(self.out / name)["run"] for name in ("runs.csv", "nodes.csv"))
        assert set(runs) == set(nodes)
        return set(runs)


@pytest.fixture
def stalling(cli, sabotage, tmp_path):
    return Stalling(cli, sabotage, tmp_path)


def test_neither_a_run_nor_its_files_outlive_a_killed_sweep(stalling, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    with stalling.stalled(stalling.sweep, TMPDIR=str(scratch)) as sweep:
        assert len(list(scratch.iterdir())) == 1
        sweep.kill()
    while list(scratch.iterdir()):
        time.sleep(0.02)


@pytest.mark.parametrize("is_race", [False, True])
def test_the_csv_files_are_current_after_an_interrupt(stalling, tmp_path, is_race):
    line = "recommend --simulate --relays 2 --radio disk" if is_race else stalling.sweep
    with stalling.stalled(line, ADHOC_CHARGING_PROGRAMS=str(tmp_path)) as process:
        process.terminate()
        assert process.communicate()[1].endswith("\ninterrupted; finished runs are kept\n")
    assert stalling.list_runs() == {1}


def test_a_sweep_and_its_cluster_each_notice_the_others_end(stalling, cluster):
    line = f"{stalling.sweep} {cluster.option}"
    with stalling.stalled(line) as sweep:
        sweep.kill()
    with stalling.stalled(line, ADHOC_CHARGING_WORKER_WAIT="0") as sweep:
        cluster.worker.kill()
        *_, warning, error = sweep.communicate()[1].splitlines()
    assert warning.startswith("warning: the last worker has left")
    assert error.startswith("error: ")
    assert "has no workers left. Finished runs are kept" in error
    assert (sweep.returncode, stalling.list_runs()) == (2, {1})
    cluster.add_worker()
    with stalling.stalled(line) as sweep:
        cluster.scheduler.kill()
        *warnings, error = sweep.communicate()[1].splitlines()[1:]
    assert error.startswith("error: lost the Dask scheduler at tcp://")
    assert all("no workers yet" in warning for warning in warnings)
    assert (sweep.returncode, stalling.list_runs()) == (2, {1})


def test_a_scheduler_that_falls_silent_is_lost(stalling, cluster):
    line = f"{stalling.sweep} {cluster.option}"
    with stalling.stalled(line, ADHOC_CHARGING_WORKER_WAIT="0") as sweep:
        cluster.scheduler.send_signal(signal.SIGSTOP)
        assert "\nerror: lost the Dask scheduler at tcp://" in sweep.communicate()[1]
        cluster.scheduler.send_signal(signal.SIGCONT)
    assert (sweep.returncode, stalling.list_runs()) == (2, {1})


def test_only_the_first_worker_may_take_any_time(monkeypatch, capsys):
    monkeypatch.setenv("ADHOC_CHARGING_WORKER_WAIT", "0")
    first_round, second_round = WorkerWatch("somewhere"), WorkerWatch("somewhere")
    for has_workers in (False, False, False, True):
        first_round.note(has_workers)
    assert capsys.readouterr().err.count("no workers yet") == 1
    second_round.note(has_workers=False)
    with pytest.raises(UserError, match="no workers left"):
        second_round.note(has_workers=False)
    monkeypatch.setenv("ADHOC_CHARGING_WORKER_WAIT", "soon")
    with pytest.raises(UserError, match="number of seconds or inf, not 'soon'"):
        WorkerWatch("somewhere")


@pytest.mark.parametrize("quiet_seconds", [0, math.inf])
@pytest.mark.parametrize("is_terminal", [False, True])
def test_messages_have_lines_of_their_own(monkeypatch, capsys, is_terminal, quiet_seconds):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with closing(Progress(3, quiet_seconds)) as progress:
        progress.advance()
        say("warning: one")
        progress.advance()
    print("error: two", file=sys.stderr)
    lines = capsys.readouterr().err.split("\n")
    shown = [line.rpartition("\r")[2] if is_terminal else line for line in lines]
    assert [line for line in shown if "/3" not in line] == ["warning: one", "error: two", ""]
    assert any("2/3" in line for line in shown) == (quiet_seconds == 0)


def test_a_run_that_takes_too_long_is_recorded_and_the_rest_go_on(cli, sabotage, tmp_path):
    done = cli(
        "sweep --scenario line --packets 1 --runs 2 --timeout 3 --out",
        tmp_path,
        status=1,
        env=sabotage(1, "sleep 600"),
    )
    assert "took longer than 3 s; repeat it with: adhoc-charging simulate line" in done.stderr
    assert (len(Store(tmp_path).paths()), Store(tmp_path).count_failures()) == (1, 1)


def test_a_full_disk_is_named_and_leaves_no_half_file(cli, home, undisturbed):
    def allow_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    done = cli(f"{SWEEP} --out out", cwd=home, status=2, preexec_fn=allow_small_files)
    assert "cannot convert mine.csv into" in done.stderr
    built_in = SWEEP.replace("mine.csv", "zaurus")
    done = cli(f"{built_in} --out out", cwd=home, status=2, preexec_fn=allow_small_files)
    assert "cannot write out/" in done.stderr
    assert [path.name for path in (home / "out").rglob("*")] == [".lock"]
    cli(f"{SWEEP} --out out", cwd=home)
    assert (home / "out/runs.csv").read_text() == undisturbed
