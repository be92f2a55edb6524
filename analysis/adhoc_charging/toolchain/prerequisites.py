# SPDX-License-Identifier: GPL-2.0-only
"""What the machine itself must bring, and the command that installs it."""

import importlib.util
import os
import shlex
import shutil
import subprocess

from adhoc_charging.errors import UserError

PACKAGES = {
    "apt-get": ("sudo apt-get install", "g++", "libssl-dev", "python3-venv"),
    "dnf": ("sudo dnf install", "gcc-c++", "openssl-devel", "python3-pip"),
    "zypper": ("sudo zypper install", "gcc-c++", "libopenssl-3-devel", "python3-pip"),
    "pacman": ("sudo pacman -S", "gcc", "openssl", "python-pip"),
}

OPENSSL_PROBE = """
#include <openssl/opensslv.h>
#if OPENSSL_VERSION_MAJOR < 3
#error too old
#endif
"""


class SetupError(UserError):
    """The set-up cannot go on; the message says what the user can do."""


def find_compiler() -> list[str] | None:
    """The command of the C++ compiler that CMake will choose."""
    chosen = os.environ.get("CXX")
    for command in [shlex.split(chosen)] if chosen else [["c++"], ["g++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    return None


def has_openssl_headers(compiler: list[str]) -> bool:
    flags = shlex.split(os.environ.get("CXXFLAGS", ""))
    if root := os.environ.get("OPENSSL_ROOT_DIR"):
        flags.append(f"-I{root}/include")
    command = [*compiler, *flags, "-fsyntax-only", "-x", "c++", "-"]
    return (
        subprocess.run(command, input=OPENSSL_PROBE.encode(), capture_output=True).returncode == 0
    )


def has_module(name: str) -> bool:
    return importlib.util.find_spec(name) is not None


def require_prerequisites(*, to_compile: bool = True) -> None:
    """Name everything that is missing at once."""
    manager = next((name for name in PACKAGES if shutil.which(name)), "apt-get")
    install, compiler_package, openssl_package, pip_package = PACKAGES[manager]
    compiler = find_compiler()
    missing = {}
    if to_compile and compiler is None:
        missing[compiler_package] = "a C++ compiler"
    if to_compile and not (
        has_openssl_headers(compiler) if compiler else os.access("/usr/include/openssl", os.R_OK)
    ):
        missing[openssl_package] = "the headers of OpenSSL 3.0 or later"
    if not (has_module("ensurepip") or has_module("pip")):
        missing[pip_package] = "Python's venv or pip"
    if missing:
        raise SetupError(
            f"missing: {', '.join(missing.values())}. Install with: {install} {' '.join(missing)}"
        )
