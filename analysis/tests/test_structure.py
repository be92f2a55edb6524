# SPDX-License-Identifier: GPL-2.0-only
"""The rules of doc/development.rst that a compiler does not check."""

import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from adhoc_charging.results.measures import CHANNEL_FULL, CPU_QUEUE_FULL, STOPPING_RULES

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "analysis/adhoc_charging"
SOURCES = [
    path
    for folder in ("model", "helper", "examples", "test")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".cc", ".h")
]
MODULE = [path for path in SOURCES if path.relative_to(ROOT).parts[0] in ("model", "helper")]

PROTOCOLS = ("sprite", "scp", "salem", "nuglets", "pay-per-forward")
CPP_ORDER = [
    *(
        f"model/{name}"
        for name in (
            "base",
            "cost",
            "crypto",
            "security",
            "ledger",
            "link",
            "radio",
            "messages",
            "routing",
            "coding",
        )
    ),
    *(f"model/{name}" for name in ("packet", "identity", "signing", "billing", "protocol", "ipv4")),
    *(f"model/{name}" for name in ("chain", *PROTOCOLS, "cheats")),
    *("helper/statistics", "helper/results", "helper"),
    *(f"helper/scenario/{name}" for name in ("options", "movement", "traffic", "network")),
    *("helper/scenario", "examples", "examples/extensions", "test"),
]
FORBIDDEN = {
    *((f"model/{a}", f"model/{b}") for a in PROTOCOLS for b in (*PROTOCOLS, "ipv4") if a != b),
    ("model/cheats", "model/ipv4"),
}

PYTHON_ORDER = [
    *(
        "errors",
        "files",
        "outputs",
        "scratch",
        "columns",
        "protocols",
        "toolchain",
        "schemes",
        "importers",
    ),
    *("costs", "equations", "key_sizes", "membership"),
    *("sweeping", "results", "questions", "estimate", "decide", "pricing"),
    *("report", "papers", "cli", "api", "__init__"),
]


def folder_of(path):
    return str(path.parent.relative_to(ROOT))


def read_code(path):
    return re.sub(r"//.*|/\*(?s:.*?)\*/", "", path.read_text())


def read_header(name):
    return read_code(next(path for path in SOURCES if path.name == name))


def list_includes(path):
    return re.findall(r'^#include ["<](?:[\w./]*/)?([\w.-]+)[">]', path.read_text(), re.MULTILINE)


def test_includes_point_one_way():
    homes = {path.name: folder_of(path) for path in SOURCES}
    edges = {
        (folder_of(path), homes[name], f"{path.name} -> {name}")
        for path in SOURCES
        for name in list_includes(path)
        if name in homes
    }
    assert len(edges) > len(SOURCES)
    assert [
        include
        for user, used, include in edges
        if CPP_ORDER.index(used) > CPP_ORDER.index(user) or (user, used) in FORBIDDEN
    ] == []


def test_no_folder_declares_a_later_ones_class():
    """That would be the way round the test above."""
    homes = {
        name: folder_of(path)
        for path in MODULE
        for name in re.findall(r"^(?:class|struct) (\w+)(?: :.*)?$", path.read_text(), re.MULTILINE)
        if path.suffix == ".h"
    }
    assert [
        f"{path.name}: {name}"
        for path in MODULE
        for name in re.findall(
            r"^ *(?:friend )?(?:class|struct) (\w+);", path.read_text(), re.MULTILINE
        )
        if name in homes and CPP_ORDER.index(homes[name]) > CPP_ORDER.index(folder_of(path))
    ] == []


def test_the_first_example_needs_only_ns3_and_the_helper():
    own = {path.name for path in MODULE}
    assert own & set(list_includes(ROOT / "examples/charging-minimal.cc")) == {"charging-helper.h"}


def test_only_crypto_includes_openssl():
    assert {folder_of(path) for path in MODULE if "<openssl/" in path.read_text()} == {
        "model/crypto"
    }


def list_imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "a relative import would escape this test"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [f"{prefix}{alias.name}".split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "adhoc_charging")


def test_imports_point_one_way():
    assert [
        f"{path.name} -> {used}"
        for path in PACKAGE.rglob("*.py")
        for used in list_imported_parts(path)
        if PYTHON_ORDER.index(used)
        > PYTHON_ORDER.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
    ] == []


def test_the_decider_knows_nothing_of_the_formula():
    paths = list((PACKAGE / "decide").glob("*.py"))
    used = {part for path in paths for part in list_imported_parts(path)}
    assert "questions" in used
    assert not used & {"estimate", "equations"}


def test_no_folder_has_more_than_14_modules():
    counts = Counter(path.parent for path in PACKAGE.rglob("[!_]*.py"))
    counts += Counter(path.parent for path in MODULE if path.suffix == ".h")
    assert max(counts.values()) <= 14


def test_the_set_up_needs_only_the_standard_library():
    code = f"import sys; sys.path[:0] = {[str(ROOT), str(PACKAGE.parent)]}; import utils.bootstrap"
    done = subprocess.run([sys.executable, "-I", "-S", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_doxygen_tags_start_a_line():
    tag = r"@(?:return|param|tparam|throws|internal|ingroup|copydoc)\b"
    assert [
        f"{path.name}: {line}"
        for path in SOURCES
        for line in path.read_text().splitlines()
        if re.search(tag, re.sub(rf"^ *(?:///|\*) {tag}", "", line))
    ] == []


@pytest.fixture(scope="module")
def drop_reasons():
    """Each text, with the name of its constant."""
    text = read_header("charging-loss.h") + read_header("charging-drop-reason.h")
    return {reason: name for name, reason in re.findall(r'DropReason (\w+) = "(.*)"', text)}


def test_the_drop_reasons_are_those_of_the_manual(drop_reasons):
    assert all(name == reason.upper().replace("-", "_") for reason, name in drop_reasons.items())
    table = (
        (ROOT / "doc/model.rst")
        .read_text()
        .partition(".. _drop-reasons:")[2]
        .partition("\n\nThe ")[0]
    )
    listed = re.findall(r"^   \* - (``(?s:.*?))\n     -", table, re.MULTILINE)
    assert set(re.findall(r"``(.*?)``", "".join(listed))) == drop_reasons.keys()
    assert {CPU_QUEUE_FULL, *STOPPING_RULES, *CHANNEL_FULL} <= drop_reasons.keys()


def test_the_module_never_writes_a_drop_reason_as_text():
    """A misspelt constant does not compile, where a misspelt text would be a new reason."""
    returned = r"^DropReason\n.*\n(?:.*\n)*?^\}"
    passed = (
        r"\b(?:Drop|lost|m_dropTrace|m_discardTrace)\([^;]*;|\b(?:refusal|failure|reason) = [^;]*;"
    )
    places = [
        (path.name, place)
        for path in MODULE
        for place in re.findall(f"{returned}|{passed}", read_code(path), re.MULTILINE)
    ]
    assert len(places) > 50
    assert [
        (name, place)
        for name, place in places
        if '"' in re.sub(r"NS_LOG_\w+\([^;]*;|Ipv4Address\(\".*\"\)", "", place)
    ] == []


def test_every_type_that_a_stable_class_shows_is_stable_too():
    manual = (ROOT / "doc/interface.rst").read_text()
    rows = re.findall(r"^   \* - (``(?s:.*?))\n     - ``([\w-]+\.h)``", manual, re.MULTILINE)
    stable = {name: header for names, header in rows for name in re.findall(r"``(\w+)", names)}
    own = {
        name
        for path in MODULE
        if path.suffix == ".h" and path.parent.name != "coding"  # That has its own namespace.
        for name in re.findall(
            r"^(?:class|struct|enum class|using) (\w+)\b(?!;|::)", read_code(path), re.MULTILINE
        )
    }
    assert {"Protocol", "Behaviour", "Operator", "SigningPolicy"} <= stable.keys() <= own
    for name, header in stable.items():
        text = next(path for path in MODULE if path.name == header).read_text()
        assert re.search(rf"^(class|struct|enum class|using) {name}\b(?!;)", text, re.MULTILINE), (
            name
        )
        shown = set(re.findall(r"\w+", list_shown_members(name, text)))
        assert shown & own <= stable.keys(), name


def list_shown_members(name, header):
    """What a subclass sees: all that is neither private nor internal, and the private hooks."""
    body = re.search(rf"^(?:class|struct) {name}\b(?!;)(?s:.*?)^\}};", header, re.MULTILINE)
    if not body:
        return ""
    text = re.sub(r"@internal\n(?: *//.*\n)*(?:.*\n    \{(?s:.*?)\n    \};|[^;]*;)", "", body[0])
    visible, _, private = re.sub(r"//.*|/\*(?s:.*?)\*/", "", text).partition("  private:")
    return visible + "".join(re.findall(r"virtual [^;]*;", private))
