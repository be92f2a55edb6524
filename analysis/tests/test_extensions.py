# SPDX-License-Identifier: GPL-2.0-only
"""A user's own classes in the built-in scenarios. Only one file here includes ns-3's headers."""

import hashlib
import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import adhoc_charging
from adhoc_charging.results.runs import load_runs
from adhoc_charging.results.setups import split_setups
from adhoc_charging.sweeping.jobs import Children
from adhoc_charging.sweeping.plan import plan_sweep
from adhoc_charging.toolchain import building, programs
from adhoc_charging.toolchain.extensions import compile_extension

EXAMPLES = Path(__file__).parents[2] / "examples"
AUDIT = {"signing": "Audit", "sign_every": 5}

# Each is a mistake only where the variable MISTAKE names it, so that one library serves for all.
MISTAKES = """
const std::string mistake = std::getenv("MISTAKE") ? std::getenv("MISTAKE") : "";
const bool isRegistered = [] {
    if (mistake == "Tolerance" || mistake == "Rate" || mistake == "Alpha")
    {
        TypeId("Mine").SetParent<SigningPolicy>().AddAttribute(
            mistake, "", EmptyAttributeValue(), MakeEmptyAttributeAccessor(),
            MakeEmptyAttributeChecker());
    }
    else if (mistake == "print")
    {
        std::cout << "loaded";
    }
    else if (!mistake.empty())
    {
        TypeId(mistake.c_str()).SetParent<SigningPolicy>();
    }
    return true;
}();
"""


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(building.BUILD_VARIABLE, str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """The example's policy and cheat, a protocol and a routing, as Windows saves them."""
    folder = tmp_path_factory.mktemp("mine") / "a b,c"
    folder.mkdir()
    hub = (EXAMPLES / "charging-own-protocol.cc").read_text().partition("void\nCompare")[0]
    (folder / "my hub.h").write_text(hub + "}\n")
    text = (EXAMPLES / "extensions/charging-audit.cc").read_text()
    manual = (EXAMPLES.parent / "doc/extending.rst").read_text()
    text += manual[manual.index('#include "ns3/radio-routing.h"') :].partition("\n\n``")[0]
    text += f'\n#include "my hub.h"\n{MISTAKES}'
    (folder / "mine.cc").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return folder / "mine.cc"


def list_signs(result):
    return [node["signs"] for node in result["nodes"]]


def test_a_policy_and_a_cheat_are_named_before_their_file(cli, mine):
    line = "simulate line --Audit::Share=0.3 --signing Audit --sign-every 5 --cheat 2:Skimmer"
    result = cli.json(line, "--Skimmer::Every", 25, "--extension", mine)
    assert list_signs(result) == [20, 0, 0, 0]  # At 0 and 0.2 s of each of ten seconds.
    assert (result["delivered"], result["dropped"]) == (48, {"skimmed": 2})
    header = hashlib.sha256(mine.with_name("my hub.h").read_bytes()).digest()
    digest = hashlib.sha256(mine.read_bytes() + header).hexdigest()[:12]
    recorded = [result["config"][key] for key in ("extension", "extension_digest", "share")]
    assert recorded == [str(mine), digest, 0.3]


def test_a_protocol_pays_its_relays(mine):
    options = {"protocol": "Hub", "Hub::Reward": 7, "relays": 3, "access_point": 2}
    result = adhoc_charging.run("line", extension=mine, **options)
    assert [node["balance"] for node in result["nodes"]] == [-3 * 350, 350, 350, 350, 0]


@pytest.mark.parametrize("protocol", ["scp", "sprite"])
def test_a_routing_of_the_manual_carries_a_line_as_static_routes_do(mine, protocol):
    own, static = (
        adhoc_charging.run("line", extension=mine, radio="disk", protocol=protocol, routing=routing)
        for routing in ("Stepwise", "static")
    )
    assert own["delivered"] == 50
    assert own == static | {"config": static["config"] | {"routing": "Stepwise"}}


def test_an_unused_extension_changes_only_the_settings_that_name_it(mine):
    small = {"radio": "disk", "routing": "source", "nodes": 8, "side": 300, "duration": 3}
    plain, extended = adhoc_charging.run(**small), adhoc_charging.run(**small, extension=mine)
    extended["config"] |= {"extension": None, "extension_digest": None}
    assert plain["delivered"] > 0
    assert extended == plain


def test_a_sweep_is_resumed_and_its_answer_settled(cli, mine, tmp_path):
    line = "sweep --scenario line --radio disk --signing Audit --sign-every 5 --runs 1 --out"
    cli(line, tmp_path, "--extension", mine, "--Audit::Share=0,1")
    done = cli(line, tmp_path, "--extension=mine.cc", "--Audit::Share=0,0.5,1", cwd=mine.parent)
    assert done.stderr.startswith("3 runs, of which 2 are already stored")  # And nothing compiled.
    runs = adhoc_charging.load(tmp_path).sort_values("share")
    assert list(runs["cpu_ms"]) == pytest.approx([n * (5.7 + 3 * 17.9) for n in (10, 30, 50)])
    assert (
        "differ"
        not in cli("plot --x Audit::Share --y cpu --out", tmp_path / "a.csv", tmp_path).stderr
    )

    answer = cli.json("recommend", tmp_path)["networks"][0]
    words = shlex.split(answer["confirm_with"])[1:]
    assert " --extension mine.cc --Audit::Share 0 " in answer["confirm_with"]
    assert "may run ecdsa-233" in cli("", *words, "--dry-run", cwd=mine.parent).stdout


def test_runs_of_another_source_are_kept_apart(mine, tmp_path):
    options = {"scenario": "line", "packets": 2, "extension": ["none", mine]}
    adhoc_charging.sweep(tmp_path, 1, **options)
    assert [len(setup.frame) for setup in split_setups(load_runs(tmp_path))] == [1, 1]
    for path in tmp_path.glob("runs/*.json"):  # As if the file had been edited since.
        result = json.loads(path.read_text())
        result["config"]["extension_digest"] = result["config"]["extension"] and "0" * 12
        path.write_text(json.dumps(result))
    with pytest.raises(adhoc_charging.UserError, match=r"two different files named .*mine\.cc"):
        adhoc_charging.sweep(tmp_path, 1, **options)


@pytest.mark.parametrize("is_users_program", [False, True])
def test_a_job_carries_its_library_to_a_worker(cli, mine, tmp_path, is_users_program):
    program = programs.find_program("line") if is_users_program else "line"
    grid = {"extension": [str(mine)], "signing": ["Audit"], "sign-every": ["5"]}
    (setting,) = plan_sweep(program, grid, 1, 1)
    job = setting.make_job(1)
    files = {path: Path(path).read_bytes() for path in job.files}
    result = json.loads(Children().run(job, None, files).result)
    assert (list_signs(result)[0], result["config"]["extension"]) == (30, str(mine))

    words = shlex.split(job.format_repeat(tmp_path))
    command = words if is_users_program else [*cli.command, *words[1:]]
    repeated = subprocess.run([*command, "--json"], cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(repeated.stdout) == result


def test_the_program_takes_a_library_but_no_source(mine, tmp_path, monkeypatch):
    library = compile_extension(str(mine)).path.read_bytes().rpartition(b"\0")[0]
    monkeypatch.chdir(tmp_path)
    Path("mine.so").write_bytes(library)
    result = adhoc_charging.run("line", extension="mine.so", **AUDIT)
    assert list_signs(result)[0] == 30
    assert result["config"]["extension_digest"] == hashlib.sha256(library).hexdigest()[:12]

    Path("old.so").write_bytes(
        library.replace(result["config"]["source_digest"].encode(), b"0" * 12)
    )
    for arguments, cause in [
        (["--extension=old.so"], "old.so was not compiled for this build"),
        ([f"--extension={mine}"], "mine.cc is not a compiled library"),
        (["--extension=mine.so", "--extension=old.so"], "a run takes one --extension"),
        (["--extension=absent.cc"], "cannot read absent.cc: No such file"),
    ]:
        with pytest.raises(adhoc_charging.UserError, match=cause):
            programs.call("line", arguments)


def test_only_an_edit_compiles_again(tmp_path, capsys):
    folder, header = tmp_path / "first", "sub folder/a#$.h"
    (folder / header).parent.mkdir(parents=True)
    (folder / "a.cc").write_text(f'#include "{header}"\nint a = A;\n')

    def compile_with(text, folder=folder):
        (folder / header).write_text(text)
        digest = compile_extension(str(folder / "a.cc")).digest
        return digest, "Compiling" in capsys.readouterr().err

    first, _ = compile_with("#define A 1")
    assert compile_with("#define A 1") == (first, False)
    assert compile_with("#define A 1", shutil.copytree(folder, tmp_path / "copy")) == (first, False)
    second, is_compiled = compile_with("#define A 2")
    assert (second != first, is_compiled) == (True, True)
    assert compile_with("#define A 1") == (first, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"int a = b;", "bad.cc does not compile:\n./bad.cc:1:9: error"),
        (b"int main() {}", "bad.cc has a main function"),
        (b"", "bad.cc registers no class"),
        (b"int Absent(int); int a = Absent(1);", "it uses Absent(int), which neither"),
        ("int a;".encode("utf-16"), "bad.cc is not C++ in UTF-8"),
    ],
)
def test_a_bad_file_is_refused(cli, tmp_path, content, cause):
    (tmp_path / "bad.cc").write_bytes(content)
    assert cause in cli("simulate line --extension bad.cc", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("bundle", "the TypeId bundle needs a capital letter"),
        ("ns3::charging::Scp", "needs a name of its own|already a TypeId"),
        ("Tolerance", "Mine::Tolerance as tolerance, which is another setting"),
        ("Rate", "Mine::Rate as rate, which is another setting"),
        ("Alpha", "Mine::Alpha as alpha, which is another setting"),
        ("print", "must print to std::cerr"),
    ],
)
def test_what_would_confuse_the_results_is_refused(mine, monkeypatch, mistake, cause):
    monkeypatch.setenv("MISTAKE", mistake)
    with pytest.raises(adhoc_charging.UserError, match=cause):
        adhoc_charging.run("line", extension=mine, packets=1)
