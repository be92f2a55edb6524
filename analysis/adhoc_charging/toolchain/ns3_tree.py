# SPDX-License-Identifier: GPL-2.0-only
"""The module in the contrib folder of a user's ns-3 source tree."""

import shutil
import subprocess
import sys
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.toolchain.building import find_source

MODULE = Path("contrib", "adhoc-charging")
PARTS = [
    "CMakeLists.txt",
    "wscript",
    "pyproject.toml",
    "examples",
    "helper",
    "model",
    "test",
    "utils",
]


def find_in_tree(tree: Path, name: str) -> Path | None:
    """ns-3 calls a program ns3.44-NAME-default; of several build profiles, take the latest."""
    examples = tree / "build" / MODULE / "examples"
    found = [
        path for pattern in (f"ns3*-{name}", f"ns3*-{name}-*") for path in examples.glob(pattern)
    ]
    return max(found, key=lambda path: path.stat().st_mtime, default=None)


def build_in_tree(tree: Path) -> None:
    """Put the module there unless it is, and let the tree's own script build it."""
    script = next((tree / name for name in ("ns3", "waf") if (tree / name).is_file()), None)
    if script is None:
        raise UserError(f"{tree} is not an ns-3 source tree: it has neither ./ns3 nor ./waf")
    is_new = not (tree / MODULE).exists()
    if is_new:
        copy_module(tree / MODULE)
    steps = [["build"]]
    if script.name == "ns3":
        # CMake keeps the tree's other settings, and has to be told of a new module.
        steps.insert(0, ["configure", "--enable-examples"])
    elif not (tree / "build" / "c4che").exists():
        steps.insert(0, ["configure", "--enable-examples"])
    elif is_new:  # waf would forget the tree's settings.
        raise UserError(
            f"the module is now in {tree / MODULE}; run ./waf configure there with your usual "
            "options and --enable-examples, and then this command again"
        )
    for step in steps:
        if subprocess.run(
            [sys.executable, script.name, *step], cwd=tree, stdout=sys.stderr
        ).returncode:
            raise UserError(f"./{script.name} {' '.join(step)} failed in {tree}")
    if find_in_tree(tree, "charging-manet") is None:
        raise UserError(
            f"{tree} did not build the module's examples; configure it with --enable-examples, "
            "and name adhoc-charging if you use --enable-modules"
        )


def copy_module(target: Path) -> None:
    """Whole or not at all, so that an interrupted copy is not taken for the module."""
    draft = target.parent.parent / ".adhoc-charging.part"
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for part in (find_source() / name for name in PARTS):
            if part.is_dir():
                shutil.copytree(
                    part, draft / part.name, ignore=shutil.ignore_patterns("__pycache__")
                )
            else:
                shutil.copy(part, draft)
        target.parent.mkdir(exist_ok=True)
        draft.rename(target)
    except OSError as error:
        raise UserError(f"cannot copy the module to {target}: {error}") from error
