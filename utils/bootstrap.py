# SPDX-License-Identifier: GPL-2.0-only
"""What ./run does: a virtual environment, ns-3 and the build, each only when it is missing."""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from utils.prerequisites import SetupError, has_module, require_prerequisites

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
VENV = BUILD / "venv"
PYTHON = VENV / "bin" / "python"
NS3_PACKAGE = "ns3==3.44.post0"


def call(what: str, *command: str | Path) -> None:
    """Run one step, and show its output only if it fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise SetupError(f"could not {what}:\n{done.stdout.strip()}")


def once(stamp: Path, inputs: str, message: str, step: Callable[[], None]) -> None:
    """Run the step unless it has been completed with the same inputs."""
    if stamp.exists() and stamp.read_text() == inputs:
        return
    require_prerequisites()
    print(f"{message} ...", file=sys.stderr, flush=True)
    stamp.unlink(missing_ok=True)
    step()
    stamp.write_text(inputs)


def pip_install(what: str, *arguments: str | Path) -> None:
    # Debian's Python cannot put pip into an environment, but its own pip can work on one.
    own_pip = (VENV / "bin" / "pip").exists()
    pip = (
        [str(PYTHON), "-m", "pip"]
        if own_pip
        else [sys.executable, "-m", "pip", f"--python={PYTHON}"]
    )
    call(f"install {what}", *pip, "install", "--quiet", *arguments)


def ensure_environment(extra: str = "") -> None:
    def create() -> None:
        without_pip = [] if has_module("ensurepip") else ["--without-pip"]
        call(
            "create a virtual environment",
            sys.executable,
            "-m",
            "venv",
            "--clear",
            *without_pip,
            VENV,
        )

    def install() -> None:
        package = f"{ROOT}[{extra}]" if extra else ROOT
        pip_install("the Python packages", "cmake>=3.20", "ninja", "--editable", package)

    # An environment holds absolute paths, so it does not survive a move, or its Python's removal.
    if not PYTHON.exists():
        (VENV / "created").unlink(missing_ok=True)
    once(VENV / "created", str(ROOT), "Creating a virtual environment", create)
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    once(VENV / f"installed-{extra}", project, "Installing Python packages", install)


def find_users_ns3() -> Path | None:
    chosen = os.environ.get("NS3_DIR")
    if chosen and not Path(chosen).is_dir():
        raise SetupError(f"NS3_DIR names {chosen}, which is not a folder")
    return Path(chosen).resolve() if chosen else None


def ensure_pypi_ns3() -> Path:
    target = BUILD / "ns3"

    def download() -> None:
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            raise SetupError(
                "ns-3's PyPI build is for Linux on x86-64. Install ns-3 "
                "(Debian: sudo apt-get install libns3-dev) and set NS3_DIR=/usr"
            )
        # Only its C++ libraries are used, so the wheel for any Python will do, without cppyy.
        only_libraries = [
            "--no-deps",
            "--no-compile",
            "--only-binary=:all:",
            "--python-version=3.12",
        ]
        pip_install("ns-3", *only_libraries, "--upgrade", "--target", target, NS3_PACKAGE)

    once(target / "installed", NS3_PACKAGE, "Downloading ns-3", download)
    return target / "ns3"


def ensure_build(users_ns3: Path | None, targets: Sequence[str]) -> Path:
    """Build in a folder of its own for each ns-3 and set of options, and return it."""
    options = [
        f"-D{name}=ON"
        for name in ("CHARGING_SANITIZE", "CHARGING_WERROR")
        if os.environ.get(name) == "1"
    ]
    ns3 = users_ns3 or ensure_pypi_ns3()
    variant = " ".join([str(users_ns3 or ""), *options]).strip()
    folder = BUILD / (
        f"module-{hashlib.sha256(variant.encode()).hexdigest()[:8]}" if variant else "module"
    )
    ninja = VENV / "bin" / "ninja"

    def configure() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja}"]
        call(
            "configure the build",
            VENV / "bin" / "cmake",
            "-S",
            ROOT,
            "-B",
            folder,
            *generator,
            f"-DNS3_DIR={ns3}",
            *options,
        )

    once(folder / "configured", f"{ROOT} {ns3}", "Configuring the build", configure)
    jobs = str(len(os.sched_getaffinity(0)))
    command = [str(ninja), "-C", str(folder), "-j", jobs, *targets]
    compiled_any = False
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as build:
        for line in build.stdout or []:
            compiled_any = show_build_line(line, compiled_any)
    if compiled_any and sys.stderr.isatty():
        print(file=sys.stderr)
    if build.returncode != 0:
        raise SetupError("the build failed; see the messages above")
    return folder


def show_build_line(line: str, compiled_any: bool) -> bool:
    """Pass on the compiler's messages, and reduce ninja's progress to a counter."""
    if line.startswith("[") and ("Building" in line or "Linking" in line):
        if sys.stderr.isatty():
            print(f"\rBuilding the module {line.split()[0]}", end="", file=sys.stderr, flush=True)
        elif not compiled_any:
            print("Building the module ...", file=sys.stderr, flush=True)
        return True
    if not line.startswith(("[", "-- ", "ninja: Entering", "ninja: no work")):
        print(line, end="", file=sys.stderr)
    return compiled_any


def prepare(testing: bool) -> Path:
    """Set everything up, and return the folder of the programs."""
    users_ns3 = find_users_ns3()
    BUILD.mkdir(exist_ok=True)
    with (BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # A second ./run waits for the first one's build.
        ensure_environment("test" if testing else "")
        targets = ["all", "charging-test-runner"] if testing else ["all"]
        return ensure_build(users_ns3, targets) / "bin"


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    try:
        os.environ["ADHOC_CHARGING_PROGRAMS"] = str(prepare(testing))
    except (SetupError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    if arguments == ["programs"]:
        print(os.environ["ADHOC_CHARGING_PROGRAMS"])
        return
    if testing:
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", "pytest", *arguments[1:]])
    os.environ["ADHOC_CHARGING_COMMAND"] = sys.argv[0]
    if arguments[:1] == ["benchmark"]:
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", "utils.benchmark", *arguments[1:]])
    program = VENV / "bin" / "adhoc-charging"
    if not arguments or (
        arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")
    ):
        arguments = ["study", *arguments]
    os.execv(PYTHON, [str(PYTHON), str(program), *arguments])
