# SPDX-License-Identifier: GPL-2.0-only
"""The build in the contrib folder of ns-3.35, the last release that uses waf."""

import hashlib
import re

NS3_MODULES = [
    *("aodv", "applications", "dsdv", "energy", "flow-monitor"),
    *("internet", "mobility", "olsr", "wifi"),
]

# They include OpenSSL or serve the tests, so users' programs must not see them.
PRIVATE_HEADERS = ["**/charging-openssl.h"]

SCHEMES = "model/cost/schemes.csv"
DIGESTED = [
    f"{folder}/**/*.{suffix}"
    for folder in ("examples", "helper", "model")
    for suffix in ("cc", "h")
] + [SCHEMES]


def configure(conf):
    found = conf.check_nonfatal(
        lib="crypto",
        header_name="openssl/core_names.h",
        uselib_store="CHARGING_CRYPTO",
        msg="Checking for OpenSSL 3",
    )
    # dlopen is in the C library only from glibc 2.34.
    conf.check_nonfatal(lib="dl", uselib_store="CHARGING_DL")
    conf.report_optional_feature(
        "AdhocCharging",
        "Charging in ad hoc networks",
        bool(found),
        "OpenSSL 3's headers not found (Debian: libssl-dev)",
    )
    if not found:
        conf.env["MODULES_NOT_BUILT"].append("adhoc-charging")


def name_table(table):
    return ("coding/" if table.parent.parent.name == "coding" else "") + table.name[: -len(".csv")]


def write_generated_header(bld):
    """Fill in the template that CMake uses too."""
    project = bld.path.find_node("pyproject.toml").read()
    tables = bld.path.ant_glob("model/*/tables/*.csv")
    values = {
        "charging_version": re.search(r'^version = "(.*)"', project, re.MULTILINE).group(1),
        "charging_ns3_version": bld.srcnode.find_node("VERSION").read().strip(),
        "charging_schemes": bld.path.find_node(SCHEMES).read(),
        "charging_tables": "".join(
            f'{{"{name_table(table)}", R"csv({table.read()})csv"}},' for table in tables
        ),
    }
    template = bld.path.find_node("utils/charging-generated.h.in").read()
    text = re.sub(r"@(\w+)@", lambda match: values[match.group(1)], template)
    write_if_changed(bld, "charging-generated.h", text)


def write_source_digest(bld):
    """The same as utils/cmake/source-digest.cmake."""
    sources = sorted(bld.path.ant_glob(DIGESTED), key=lambda node: node.path_from(bld.path))
    hashes = "".join(hashlib.sha256(source.read("rb")).hexdigest() for source in sources)
    digest = hashlib.sha256(hashes.encode()).hexdigest()[:12]
    text = f'constexpr const char* NS3_CHARGING_SOURCE_DIGEST = "{digest}";\n'
    write_if_changed(bld, "charging-source-digest.h", text)


def write_if_changed(bld, name, text):
    header = bld.bldnode.make_node(f"ns3/{name}")
    header.parent.mkdir()
    if not header.exists() or header.read() != text:
        header.write(text)


def build(bld):
    write_generated_header(bld)
    write_source_digest(bld)

    module = bld.create_ns3_module("adhoc-charging", NS3_MODULES)
    module.source = bld.path.ant_glob(["model/**/*.cc", "helper/**/*.cc"])
    module.use.extend(["CHARGING_CRYPTO", "CHARGING_DL"])

    tests = bld.create_ns3_module_test_library("adhoc-charging")
    tests.source = bld.path.ant_glob("test/*.cc")

    headers = bld(features="ns3header")
    headers.module = "adhoc-charging"
    public = bld.path.ant_glob(["model/**/*.h", "helper/**/*.h"], excl=PRIVATE_HEADERS)
    headers.source = [header.path_from(bld.path) for header in public]

    if bld.env["ENABLE_EXAMPLES"]:
        bld.recurse("examples")
