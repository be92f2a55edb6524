# SPDX-License-Identifier: GPL-2.0-only
"""Other tools' benchmarks, rates and other units, wherever a cost table is taken."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import adhoc_charging
from adhoc_charging.costs import Cost, find_cost, read_table, signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.importers.text import Text

FIXTURES = Path(__file__).with_name("fixtures")
BENCHMARKS = FIXTURES / "benchmarks"
RATES = BENCHMARKS / "rates.csv"
TIMES = {
    "rates.csv": {"ed25519": (2, 5), "rsa-2048": (100, 2.5)},
    "quoted-speed.md": {"rsa-2048": (125, 2.5), "ecdsa-256": (2, 5)},
    "wolfssl.txt": {
        "rsa-2048": (3000, 20),
        "ecdsa-256": (0.0125, 2.5),
        "ecdsa-secp256k1": (10, 20),
        "ed25519": (2, None),
        "ml-dsa-44": (8, 4),
        "fn-dsa-512": (40, 1),
    },
    "mbed-tls.txt": {
        "rsa-2048": (950, 28),
        "rsa-4096": (None, 250),
        "ecdsa-256": (80, 160),
        "ecdsa-brainpoolp256r1": (800, 2000),
    },
    "botan.txt": {"ecdsa-256": (0.125, 1.25), "rsa-2048": (1250, 15.295), "ml-dsa-65": (4, 2)},
    "liboqs.txt": {"dilithium3": (1.2, 0.25), "ml-dsa-65": (1.5, 0.4)},
    "openssl-mr.txt": {
        "rsa-2048": (125, 2.5),
        "dsa-2048-q160": (20, 25),
        "ecdsa-256": (2, 5),
        "nistk163": (4, 8),
        "ecdsa-163": (5, 10),
        "ed25519": (1, 2.5),
    },
}
HEADER = "scheme,sign_ms,verify_ms\n"
SPEED = "sign verify sign/s verify/s\n"


def text_of(name):
    return (BENCHMARKS / name).read_text()


def times(path):
    name, rows = read_table(str(path))
    assert name == str(path)
    return {row["scheme"]: (row.get("sign_ms"), row.get("verify_ms")) for row in rows}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "mine.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("name", TIMES)
def test_a_benchmark_gives_its_most_exact_figures_also_in_a_post(name, saved):
    assert times(BENCHMARKS / name) == TIMES[name]
    fenced = f"```text\n{text_of(name)}```\n"
    quoted = "".join(f"> > {line}\r\n" for line in text_of(name).splitlines())
    for body in (fenced, quoted):
        post = f"Hello, here is my board:\n\n{body}\nThanks, Zoë\n"
        assert times(saved(post.encode("utf-16"))) == TIMES[name]


@pytest.mark.parametrize(
    "content",
    [
        "Scheme,Sign (s),Verify (us)\nRSA 2048,1.25,2500",
        "My board\n\nAlgorithm;Sign [ms];Verify [µs];\nrsa2048;1.250,0;2 500;\n".encode("cp1252"),
        "scheme\tsign\tverify\n\tsec\tns\nrsa-2048\t1.25\t2,500,000\nTotal\t1.25\t2,500,000",
        "scheme,sign,verify\nrsa-2048,1.25 s,2500 μs\nMeasured in 2024",
        'scheme,Sign (s),Verify (us)\nrsa-2048,1.25,"2,500"',
        "scheme;Sign (s);Verify (us)\nrsa-2048;1,25;2.500",
        "name,signs per second,Verify (ops/s)\nrsa-2048,0.80,400",
        "scheme,sign_s,verify_s,sign/s,verify/s\nrsa-2048,1.2500,0.003,1,400.0",
        "| Scheme | Sign (ms) | Verify (ms) |\n|:--|--:|---|\n| rsa-2048 | 1250 | 2.5 |",
        "scheme,sign_s,verify/s\n,s,-\n**rsa-2048**,1.25,400",
        "\x1b[0;32mRSA-2048\x1b[0m : 0.80 private/s\nRSA-2048 : 400 public/s",
        'scheme,sign_ms,verify_ms\nrsa-2048,"1,250",2.5',
        'My PDA\n\n# "draft\nScheme;Sign (ms);Verify (ms);\n;;\nRSA\u20112048;1.250,0;2,5;\n',
        "scheme,sign_ms,verify_ms\n,[ms],ms\nrsa-2048,1250 ms,2.5ms\nTotal,1250,2.5",
        "verify/ms\tSCHEME\tsign/ms\n 2.5 \t rsa_2048 \t1.25e3\nMeasured in May\n",
        "Name,sign,verify\nscheme,sign_ms,verify_ms,sign/s\nrsa2048,1250,2.5,9\n# +F2:2:2048:1:2",
        "RSA-2048 0 sign/sec; 1250000000 ns/op\n"
        "RSA-2048 400 verify/sec; 2500.00 us/op 9.50 cycles/op",
        "Did 2 RSA 2048 signing operations in 2500000us (0.8 ops/sec)\n"
        "Did 400 RSA 2048 verify (same key) operations in 1000000us (400.0 ops/sec)\n"
        "Did 300 RSA 2048 verify (fresh key) operations in 1000000us (300.0 ops/sec)",
        "> scheme,sign_ms,verify_ms\n> rsa-2048,1250,2.5",
        "+F2:2:2048:1.250000:0.002500",
        "+F2:2:2048:0.800000:400.000000:390.000000:0.700000",
        "Algorithm,key size,operation,avg ms,ops/sec,\n"
        "RSA,2048,public,2.500,400.000,\nRSA,2048,private,1250.000,0.800,",
        "[board]: RSA 2048 public 400 ops took 1.000 sec, avg 2.500 ms, 400.000 ops/sec\n"
        "[board]: RSA 2048 private 2 ops took 2.500 sec, avg 1250.000 ms, 0.800 ops/sec",
    ],
)
def test_units_and_layouts_are_honoured(saved, content):
    assert times(saved(content)) == {"rsa-2048": (1250, 2.5)}


def test_a_time_that_was_rounded_to_no_seconds_is_not_free(saved):
    table = "scheme,Sign (s),Verify (us)\nrsa-2048,0.000,3000"
    assert times(saved(table)) == {"rsa-2048": (None, 3)}


def test_wolfssl_may_name_a_curve_or_a_level_without_a_size(saved):
    lines = (
        f"{name} {operation} 500 ops took 1.000 sec, avg 2.000 ms, 500.000 ops/sec"
        for name in ("ECDSA SECP384R1", "FALCON_level5")
        for operation in ("sign", "verify")
    )
    assert times(saved("\n".join(lines))) == {"ecdsa-384": (2, 2), "fn-dsa-1024": (2, 2)}


def test_other_columns_keep_their_meaning(saved):
    table = (
        "scheme;sign/s;verify/s;Sign SD (us);Sign (J);per_byte_us;source\nx;0,5;10;20;1;1,250;Zoë"
    )
    (row,) = read_table(str(saved(table.encode("cp1252"))))[1]
    assert row == {
        "scheme": "x",
        "sign_ms": 2000,
        "verify_ms": 100,
        "sign_sd_ms": 0.02,
        "sign_mj": 1000,
        "per_byte_us": 1.25,
        "source": "Zoë",
    }


def test_a_curve_is_told_by_its_index_and_size(saved):
    assert list(times(saved("+F4:3:256:500.0:200.0\n+F4:6:256:90.0:80.0"))) == [
        "ecdsa-256",
        "ecdsa-brainpoolp256r1",
    ]


@pytest.mark.parametrize(
    ("content", "unmeasured"),
    [
        ("scheme,sign/s,verify/s\nrsa-2048,0,4", "not measured, as the figure is 0"),
        ("RSA-2048 : 0 private/s\nRSA-2048 : 4 public/s", "not measured, as the figure is 0"),
        ("RSA-2048 : 4 public/s", "missing: RSA-2048 sign (line 1)"),
        (SPEED + "rsa 2048 bits infs 0.2s 0.0 4", "missing: rsa-2048 sign (line 2)"),
    ],
)
def test_a_rate_of_0_is_not_measured_and_a_single_digit_is_pointed_out(
    saved, capsys, content, unmeasured
):
    assert times(saved(content)) == {"rsa-2048": (None, 250)}
    warnings = capsys.readouterr().err
    assert unmeasured in warnings
    assert "single digit" in warnings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text_of("wolfssl.txt") * 2, "line 21: rsa-2048 is already on line 4"),
        (text_of("liboqs.txt") * 2, "line 19: dilithium3 is already on line 7"),
        (text_of("botan.txt") + text_of("mbed-tls.txt"), "rsa-2048 is already on line 4"),
        (text_of("quoted-speed.md") * 2, "line 13: rsa-2048 is already on line 5"),
        (text_of("rates.csv") + text_of("botan.txt"), "keep one benchmark in a file"),
        ("Forked child 0\n" + text_of("openssl-mr.txt"), "line 1: -multi adds up"),
        ("+F4:3:256:2.000000:0.500000", "line 1: these figures may be seconds or rates"),
        ("+F10:0:1.0:2.0:3.0", "line 1: -mr does not name the schemes"),
        ("| Board | RSA Sign | RSA Verify |\n| Attic | 12.5 | 500.0 |", "lacks a column scheme"),
        ("| Board | RSA Sign | RSA Verify |\n| Attic | 12.5 | 500.0 |", "and a unit in its head"),
        ("scheme,sign_ms\na,1", "line 1: the table lacks the column verify_ms"),
        (HEADER + "a,1e9,2", "line 2, column 2: sign_ms 1e+09 is above the limit"),
        (HEADER + "a,5,7,17,9", "line 2: it has more cells"),
        (HEADER + "a;5;17", "separated like the header"),
        (HEADER + ",1,2", "line 2, column 1: a scheme needs a name"),
        (HEADER, "no rows under its header"),
        ("scheme,sign_ms,Sign ms,verify_ms\n", "sign_ms appears twice"),
        ("scheme,sign_ms,verify_ms,signature_bytes\na,1,2,2.5", "not a whole number"),
        ("scheme,sign,verify\na,1,2", "line 2, column 2: '1' has no unit"),
        ("scheme,Sign (cycles),verify_ms\na,1,2", "line 1, column 2: 'Sign (cycles)' has no known"),
        ("scheme,sign_s,verify_s\n,ms,ms\na,1,2", "line 2, column 2: 'ms' is not the unit"),
        ("scheme,sign_s,verify_s\na,1,2 ms", "line 2, column 3: '2 ms' is not in the unit"),
        ("scheme,Signatures (s),verify_s\na,1,2", "'Signatures (s)' may be a time or a rate"),
        ("scheme,sign_s,verify_rate_s\na,1,2", "column 3: 'verify_rate_s' may be a time or a"),
        ("scheme,sign_s,sign_us,verify_s\na,1,2,3", "column 3: a second column gives sign_ms"),
        ("scheme,sign/s,verify/s\n\na,-10,20", "line 3, column 2: '-10' is negative"),
        ('scheme,sign/s,verify/s\na,"1,234",20', "line 2, column 2: '1,234' is ambiguous"),
        ('scheme,sign/s,verify/s,source\na,10,20,"x\nb,10,20,', "line 2: a quote is never closed"),
        ("T\nscheme,sign/s,verify/s\nP-256,10,20\n\nes256,10,20", "line 5, column 1: ecdsa-256 is"),
        (text_of("rates.csv") + "#" * 2**20, "larger than the limit of 1 MiB"),
    ],
    ids=lambda value: value[:40],
)
def test_a_doubtful_file_is_refused_by_its_own_name_and_line(saved, content, cause):
    path = saved(content)
    with pytest.raises(UserError) as refusal:
        read_table(str(path))
    assert str(refusal.value).startswith(str(path))
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "edit", "lost", "warning"),
    [
        ("wolfssl.txt", lambda text: text[:-30], {"fn-dsa-512"}, "line 16: it is not a whole line"),
        (
            "liboqs.txt",
            lambda text: text.replace("1500.000", "-1"),
            {"ml-dsa-65"},
            "line 11: it is",
        ),
        ("quoted-speed.md", lambda text: text.replace(" 8.0", "-8.0"), {"rsa-2048"}, "line 5: its"),
        ("botan.txt", lambda text: text + text.splitlines()[1], {"ecdsa-256"}, "line 8: ecdsa-256"),
        (
            "botan.txt",
            lambda text: f"{text}A 0 sign/sec; 9999999.00 ms/op",
            set(),
            "line 8: sign_ms",
        ),
        ("openssl-mr.txt", lambda text: f"{text}+F9:9:1.0:2.0:3.0", set(), "line 10: -mr does not"),
    ],
)
def test_one_odd_line_is_named_and_costs_no_other(saved, capsys, name, edit, lost, warning):
    found = times(saved(edit(text_of(name))))
    assert {scheme for scheme, own in TIMES[name].items() if found.get(scheme) != own} == lost
    assert f"leaving out {warning}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "scheme", "size", "strength"),
    [
        ("ML-DSA-4x4", "ml-dsa-44", 2420, 128),
        ("SLH-DSA-SHA2-128s", "slh-dsa-sha2-128s", 7856, 128),
        ("SLH_DSA_PURE_SHAKE_256F", "slh-dsa-shake-256f", 49856, 256),
        ("HSS-LMS-SHA-256,HW(10,1)", "lms-sha256-h10-w1", 8848, 255),
        ("HSS-LMS-SHA-256,HW(5,1),HW(5,2)", "hss-lms-sha-256-hw(5-1)-hw(5-2)", None, None),
        ("XMSS-SHA2_10_256", "xmss-sha2-10-256", 2500, 256),
        ("DSA-2048", "dsa-2048-q256", 64, 112),
        ("ECDSA-brainpool384r1", "ecdsa-brainpoolp384r1", 96, 192),
        ("SM2-sm2p256v1", "sm2", 64, 128),
        ("Ed448", "ed448", 114, 224),
        ("MAYO-2", "mayo-2", 186, 128),
        ("Falcon-padded-512", "falcon-padded-512", 666, 128),
    ],
)
def test_todays_schemes_have_their_sizes_and_strengths(saved, name, scheme, size, strength):
    lines = (f"{name} 4000 {operation}/sec; 0.25 ms/op\n" for operation in ("sign", "verify"))
    (cost,) = signature_costs(read_table(str(saved("".join(lines))))[1])
    assert cost == Cost(scheme, 0.25, 0.25, strength, size)


def test_energy_in_other_units_counts_beside_milliseconds(cli, saved):
    table = (
        "scheme,sign_ms,verify_ms,sign_uj,verify_uj\necdsa-256,5,12,500,1200\ned25519,6,13,100,200"
    )
    answer = cli.json("recommend --relays 3 --minimize energy --device", saved(table))
    assert answer["networks"][0]["choice"]["scheme"] == "ed25519"


def test_any_text_is_decoded_as_it_was_saved():
    draw = random.Random(1)
    for letters, encodings in (
        ("µ°éÅ\u2019–€\xa0", ["cp1252"]),
        ("μ−é日Ж", ["utf-16-le", "utf-16-be"]),
    ):
        for _ in range(50):
            words = draw.choices(["x;y\n", "P-256,1,2\n", " ", *letters], k=draw.choice([3, 60]))
            text = "x,y\n" + "a".join(words)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", *encodings):
                assert Text("f", text.encode(encoding)).open().read() == text


def test_converting_needs_no_pandas():
    code = (
        "import sys; from adhoc_charging import cli, costs; "
        f"costs.read_table({str(RATES)!r}); print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_schemes_by_their_usual_names_are_ranked(cli):
    path = BENCHMARKS / "usual-names.csv"
    (network,) = cli.json("recommend --relays 3 --sign-every 1 --device", path)["networks"]
    ranking = [(entry["scheme"], entry["network_cpu_ms"]) for entry in network["ranking"]]
    assert ranking == [("ecdsa-256", 22), ("ml-dsa-44", 23), ("fn-dsa-512", 44), ("rsa-2048", 102)]
    rows = read_table(str(path))[1]
    assert find_cost(rows, "prime256v1").scheme == "ecdsa-256"
    with pytest.raises(UserError, match="unknown scheme 'secp256k1'"):
        find_cost(rows, "secp256k1")


def test_the_saved_table_is_one_that_the_simulator_reads(cli, tmp_path):
    clean, source = tmp_path / "clean.csv", BENCHMARKS / "liboqs.txt"
    cli("devices", source, "--out", clean)
    assert read_table(str(clean))[1] == read_table(str(source))[1]
    assert "would overwrite" in cli.refusal("devices", clean, "--out", clean)


def test_runs_and_sweeps_keep_the_users_name(cli, tmp_path):
    other = shutil.copy(BENCHMARKS / "openssl-mr.txt", tmp_path)
    result = cli.json(
        "simulate line --packets 2 --scheme EdDSA-25519 --access-point 0 --device",
        RATES,
        f"--access-point-device={other}",
    )
    config = result["config"]
    assert (config["device"], config["access_point_device"]) == (str(RATES), other)
    assert "adhoc-charging-" not in str(result)
    options = {"device": RATES, "scheme": "ed25519", "packets": 2}
    assert adhoc_charging.run("line", **options)["cost_tables"][str(RATES)][0]["sign_ms"] == 2
    runs = adhoc_charging.sweep(tmp_path / "out", 1, scenario="line", **options)
    assert (list(runs["device"]), list(runs["delivered"])) == ([str(RATES)], [2])
