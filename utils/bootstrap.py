# SPDX-License-Identifier: GPL-2.0-only
"""What ./run does: it makes a virtual environment, and runs the command there.

The command then builds the programs that it needs. The first time, that starts while the packages
are still being installed.
"""

import hashlib
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from adhoc_charging.toolchain import building
from adhoc_charging.toolchain.prerequisites import SetupError, has_module, require_prerequisites
from adhoc_charging.toolchain.programs import PROGRAMS_VARIABLE

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
VENV = BUILD / "venv"
PYTHON = VENV / "bin" / "python"

STUDY_PROGRAMS = ("manet", "line", "demonstrator", "cheats", "newcomer")


def can_lend_pip() -> bool:
    """From 22.3 on, pip can work on another environment, which is quicker than bundling one."""
    import importlib.metadata  # Slow, and needed only once.

    try:
        release = re.findall(r"\d+", importlib.metadata.version("pip"))[:2]
    except importlib.metadata.PackageNotFoundError:
        return False
    return tuple(map(int, release)) >= (22, 3)


def find_pip() -> list[str]:
    if (VENV / "bin" / "pip").exists():
        return [str(PYTHON), "-m", "pip"]
    return [sys.executable, "-m", "pip", f"--python={PYTHON}"]


def install_packages(*requirements: str | Path) -> None:
    # Python compiles the few modules that are used, unless it is told to keep no bytecode.
    lazily = [] if sys.dont_write_bytecode else ["--no-compile"]
    command = [*find_pip(), "install", "--quiet", *lazily, *requirements]
    building.call("install the Python packages", *command)


def make_workshop() -> building.Workshop:
    tools = VENV / "bin"
    return building.Workshop(ROOT, BUILD, find_pip(), tools / "cmake", tools / "ninja", "module")


def fetch_for_build() -> None:
    """Install the build's tools and download ns-3, both at once."""
    workshop = make_workshop()
    with ThreadPoolExecutor(1) as pool, building.locked(BUILD):
        tools = pool.submit(install_packages, "cmake>=3.20", "ninja>=1.11", "pip")
        if not building.find_users_ns3():
            building.ensure_pypi_ns3(workshop)
        tools.result()


def build_study() -> None:
    with building.locked(BUILD):
        building.ensure_build(make_workshop(), [f"charging-{name}" for name in STUDY_PROGRAMS])


def ensure_environment(arguments: list[str]) -> None:
    extra = choose_extra(arguments)

    is_study = arguments[0] == "study" and "--help" not in arguments

    def create() -> None:
        require_prerequisites(to_compile=is_study)
        without_pip = [] if has_module("ensurepip") and not can_lend_pip() else ["--without-pip"]
        building.call(
            "create a virtual environment",
            sys.executable,
            "-m",
            "venv",
            "--clear",
            *without_pip,
            VENV,
        )

    def install() -> None:
        if is_study:
            fetch_for_build()
        with ThreadPoolExecutor(1) as pool:
            packages = pool.submit(
                install_packages, "--editable", f"{ROOT}[{extra}]" if extra else ROOT
            )
            if is_study:
                build_study()
            packages.result()

    # An environment holds absolute paths, so it does not survive a move, or its Python's removal.
    if not PYTHON.exists():
        (VENV / "created").unlink(missing_ok=True)
    building.once(VENV / "created", str(ROOT), "Creating a virtual environment", create)
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    building.once(VENV / f"installed-{extra}", project, "Installing Python packages", install)


def choose_extra(arguments: list[str]) -> str:
    if arguments[:1] == ["test"]:
        return "test"
    return "dask" if any(word.startswith("--scheduler") for word in arguments) else ""


def main(arguments: list[str]) -> None:
    if not arguments or (
        arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")
    ):
        arguments = ["study", *arguments]
    try:
        building.find_users_ns3()
        with building.locked(BUILD / "setup"):
            ensure_environment(arguments)
    except (SetupError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    os.environ[building.BUILD_VARIABLE] = str(BUILD)
    os.environ.pop(PROGRAMS_VARIABLE, None)  # A checkout always runs its own sources.
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", "pytest", *arguments[1:]])
    if arguments[:1] == ["python"]:
        os.execv(PYTHON, [str(PYTHON), *arguments[1:]])
    os.environ["ADHOC_CHARGING_COMMAND"] = sys.argv[0]
    if arguments[:1] == ["benchmark"]:
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", "utils.benchmark", *arguments[1:]])
    program = VENV / "bin" / "adhoc-charging"
    os.execv(PYTHON, [str(PYTHON), str(program), *arguments])
