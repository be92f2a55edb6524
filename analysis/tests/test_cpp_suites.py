# SPDX-License-Identifier: GPL-2.0-only
"""Runs the module's ns-3 test suites and examples, so that one command covers everything."""

import functools
import re
import runpy
import subprocess
from pathlib import Path

import pytest

from adhoc_charging.toolchain.programs import find_program

ROOT = Path(__file__).parents[2]


def list_cases():
    for source in sorted(ROOT.glob("test/*-test-suite.cc")):
        text = source.read_text()
        suite = re.search(r'g_suite\("(.*)"\)', text)[1]
        for case in re.findall(r"^CHARGING_TEST\((\w+)\)", text, re.MULTILINE):
            yield pytest.param(suite, case, marks=pytest.mark.xdist_group(suite))


@functools.cache
def run_suite(suite):
    command = [find_program("test-runner"), f"--suite={suite}", "--verbose"]
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=ROOT
    )


@pytest.mark.parametrize(("suite", "case"), list(list_cases()))
def test_case(suite, case):
    done = run_suite(suite)
    assert f"PASS {case} " in done.stdout, done.stdout
    # A sanitizer reports a leak only at the exit, after every case has passed.
    assert done.returncode == 0 or "FAIL " in done.stdout, done.stdout


# For each line of examples-to-run.py, a part of its output that can be worked out by hand.
PRINTED = [
    r"2 sent, \d decoded, 0 decoded wrongly",
    r"relay drops +1 +10 +0 ",
    r"l = 1 +echo 64 B \(ms\) +92.3 +121.1",  # Twice 5.7 ms and six times 17.9, and the air time.
    r" 12 +12 +\d+ +1120",
    r"Hub +honest +50 .* -15000.0 5000.0 5000.0 5000.0 0.0",
    r"node 1, store: 3 times, \+6",
    r"^rsa-512,[\d.]+,[\d.]+,",
    r"10 of 10 packets delivered\nnode 0: -500 credits\nnode 1: 1000 credits",
    r"^ +0 +50 +0 +285.00 +\d+ +-16000.00",  # For each packet, 100 to three relays and 20.
    r"Goodput +20.48 kb/s",
    r"Routing +7 signatures and 11 verifications",
    r"receptions of 1080 that were due",  # Of 120 messages, for nine nodes each.
    r"(\d+) delivered(?s:.*)Billing +\1 packets billed, 0 unbilled",
    r"Packets +(\d+) sent, \1 delivered",
    r"Members +3 certificates issued",
]
EXAMPLES = [
    example[0] for example in runpy.run_path(ROOT / "test/examples-to-run.py")["cpp_examples"]
]


@pytest.mark.parametrize(("line", "printed"), list(zip(EXAMPLES, PRINTED, strict=True)))
def test_example(line, printed):
    name, *arguments = line.split()
    done = subprocess.run(
        [find_program(name.removeprefix("charging-")), *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.search(printed, done.stdout, re.MULTILINE), done.stdout


def test_cmake_lists_every_file_that_waf_finds():
    listed = set(
        re.findall(r"^ +(\S+\.(?:cc|h))$", (ROOT / "CMakeLists.txt").read_text(), re.MULTILINE)
    )
    private = {
        Path(pattern).name for pattern in runpy.run_path(ROOT / "wscript")["PRIVATE_HEADERS"]
    }
    patterns = ["model/**/*.cc", "model/**/*.h", "helper/**/*.cc", "helper/**/*.h", "test/*.cc"]
    found = [
        path for pattern in patterns for path in ROOT.glob(pattern) if path.name not in private
    ]
    assert listed == {str(path.relative_to(ROOT)) for path in found}
    assert len({path.name for path in found}) == len(found), "ns-3 puts all headers in one folder"
