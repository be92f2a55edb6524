# SPDX-License-Identifier: GPL-2.0-only
"""Rational nodes, routes by price, and the rewards that work."""

import pytest

import adhoc_charging as ac

ENERGY = {"energy_price": 5000, "cpu_power_mw": 400}
LINE = {"radio": "disk", "routing": "static", "crypto": "modelled", **ENERGY}

# ECDSA-163 verifies in 17.9 ms. The frame that comes to the last of two relays has the payload,
# UDP, IP, the charging header, the signature, SCP's header with one relay, and the MAC's header.
FRAME_S = 192e-6 + 8 * (512 + 8 + 20 + 9 + 42 + 21 + 36) / 2e6
LEAST = 5000 * (0.0179 * 0.4 + FRAME_S * 1.14) / 512


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    folder = tmp_path_factory.mktemp("line")
    return folder, ac.prices(simulate=True, out=folder, scenario="line", relays=[2, 7], **LINE)


def test_the_least_reward_on_a_line_is_the_one_worked_out_by_hand(line):
    short, long = line[1].sort_values("break_even_reward_mean", ascending=False).to_dict("records")
    # A relay also passes confirmations on, and adds its address to the frame.
    assert LEAST < short["least_reward_mean"] < 1.02 * LEAST
    assert (short["break_even_reward_mean"], short["range"]) == (pytest.approx(0.6 / 2), "open")
    assert short["rational_delivery_mean"] == short["honest_delivery_mean"] == 1
    assert (long["break_even_reward_mean"], long["range"]) == (pytest.approx(0.6 / 7), "empty")


def test_the_range_is_in_the_report_and_needs_no_new_runs(cli, line):
    folder, found = line
    stored = {path: path.stat().st_mtime_ns for path in folder.rglob("runs/*.json")}
    again = ac.prices(simulate=True, out=folder, scenario="line", relays=[2, 7], **LINE)
    assert list(again["least_reward_mean"]) == list(found["least_reward_mean"])
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("runs/*.json")} == stored
    assert "no reward works" in cli("prices", folder).stdout
    cli("report", folder)
    assert 'download="reward-range.pdf"' in (folder / "report.html").read_text()


@pytest.mark.parametrize(("factor", "delivered"), [(1.0001, 50), (0.9999, 0)])
def test_rational_nodes_relay_just_above_the_least_reward_and_not_below(factor, delivered):
    result = ac.run("line", cheat="100%:rational", reward=round(factor * LEAST, 6), **LINE)
    assert result["delivered"] == delivered
    assert result["nodes"][2]["cpu_ms"] == pytest.approx(17.9 * delivered)


def test_unpaid_rational_nodes_relay_nothing():
    result = ac.run("line", cheat="100%:rational", protocol="none", **LINE)
    assert result["dropped"] == {"cheat": 50}


def test_a_faster_cpu_makes_a_lower_reward_worth_it():
    result = ac.run("line", cheat="100%:rational", reward=0.07, cpu_scale=0.5, **LINE)
    relay = result["nodes"][1]
    assert (result["delivered"], relay["cpu_ms"]) == (50, pytest.approx(50 * 17.9 / 2))
    joules = 0.4 * relay["cpu_ms"] / 1000 + 1.14 * relay["transmit_ms"] / 1000
    assert relay["utility"] == pytest.approx(50 * 512 * 0.07 - 5000 * joules)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("simulate line --cheat 1:selfish", "--battery"),
        ("simulate line --cheat 1:rational", "--energy-price"),
        ("simulate line --energy-price 5", "--cpu-power-mw"),
        ("simulate line --protocol salem", "--access-point"),
        ("simulate line --radio disk --routing aodv --route-metric price", "source"),
        ("prices --simulate --out {}", "--energy-price"),
        ("prices --simulate --energy-price 1 --cpu-power-mw 1 --battery 9 --out {}", "--battery"),
        ("prices --simulate --energy-price 1 --cpu-power-mw 1 --credit-limit 0 --out {}", "limit"),
    ],
)
def test_what_can_do_nothing_is_refused(cli, tmp_path, command, cause):
    assert cause in cli.refusal(command.format(tmp_path))


@pytest.mark.parametrize("routing", ["source", "shortest"])
def test_routes_by_price_go_round_a_dear_relay(tmp_path, routing):
    layout = tmp_path / "ring.csv"
    layout.write_text("x,y,price\n0,0,1\n200,0,9\n400,0,1\n300,-210,0.1\n100,-210,0.1\n")
    options = {"layout": layout, "radio": "disk", "routing": routing, "radius": 235}
    options |= {"protocol": "pay-per-forward", "flow_duration": 2, "duration": 60, "routes": True}
    by_hops, by_price = (ac.run(**options, route_metric=metric) for metric in ("hops", "price"))

    def find_commonest(result):
        routes = [route for route in result["routes"] if route["nodes"][0] == 0]
        routes = [route for route in routes if route["nodes"][-1] == 2]
        return max(routes, key=lambda route: route["packets"])["nodes"]

    assert [node["price"] for node in by_price["nodes"]] == [1, 9, 1, 0.1, 0.1]
    assert 1 in find_commonest(by_hops)
    assert 1 not in find_commonest(by_price)
    assert by_price["nodes"][1]["earned"] < by_hops["nodes"][1]["earned"] / 3


def test_the_cost_of_handling_a_packet_counts_and_a_refusal_saves_it():
    least = LEAST + 5000 * 0.02 * 0.4 / 512
    line = {"cheat": "2:rational", "packet_cost": 0.02, **LINE}
    above, below = (ac.run("line", reward=round(f * least, 6), **line) for f in (1.001, 0.999))
    assert (above["delivered"], above["nodes"][2]["cpu_ms"]) == (50, pytest.approx(50 * 37.9))
    assert sum(above["delay_parts_ms"].values()) == pytest.approx(above["delay_ms"]["mean"])
    assert (below["delivered"], below["nodes"][2]["cpu_ms"]) == (0, 0)


@pytest.mark.parametrize(("protocol", "option"), [("scp", "reward"), ("sprite", "alpha")])
def test_a_rational_node_weighs_tcp_with_its_acknowledgements(tmp_path, protocol, option):
    line = {"protocol": protocol, "traffic": "tcp", "packets": 400, **LINE}
    found = ac.prices(simulate=True, out=tmp_path, scenario="line", runs=1, **line)
    above, below = (
        ac.run("line", cheat="2:rational", **{option: round(factor * least, 5)}, **line)
        for least in found["least_reward_mean"]
        for factor in (1.05, 0.9)
    )
    assert above["received_bytes"] == 400 * 512 > 5 * below["received_bytes"]


def test_open_bills_count_against_the_credit_limit():
    options = {"protocol": "pay-per-forward", "opening_balance": 2000, "credit_limit": 0}
    result = ac.run("line", **options, **LINE)
    assert result["delivered"] == 10  # The tenth packet at 204.8 credits overdraws the account.


@pytest.mark.parametrize("protocol", ["nuglets", "pay-per-forward"])
def test_a_forger_gets_nothing_through_and_earns_nothing(protocol):
    result = ac.run("line", protocol=protocol, cheat="0:forge", **LINE)
    assert (result["delivered"], {node["earned"] for node in result["nodes"]}) == (0, {0})


def test_protocols_without_signatures_have_no_scheme(cli, tmp_path):
    assert ac.run("line", protocol="nuglets", device="cortex-m4")["config"]["scheme"] is None
    ac.sweep(
        tmp_path,
        2,
        scenario="line",
        protocol=["scp", "nuglets", "pay-per-forward"],
        scheme=["ecdsa-163", "rsa-1024"],
        **LINE,
    )
    assert len(ac.load(tmp_path)) == 2 * (2 + 1 + 1)
    cli("report", tmp_path)
    assert len(ac.prices(tmp_path)) == 4
    race = "recommend --simulate --scenario line --protocol nuglets --out"
    assert "signs nothing" in cli(race, tmp_path / "race").stdout
