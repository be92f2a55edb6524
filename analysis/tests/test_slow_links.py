# SPDX-License-Identifier: GPL-2.0-only
"""The module's own timeouts on a slow link."""

import pytest

import adhoc_charging

SLOW = {"radio": "disk", "link_rate": 0.005, "mtu": 255, "routing": "source", "crypto": "modelled"}
FREE = "scheme,sign_ms,verify_ms\nml-dsa-44,0,0\n"


@pytest.mark.parametrize(
    "options",
    [
        {"protocol": "scp", "sign_routing": "origin"},
        {"protocol": "sprite", "access_point": 3, "certificates": "exchanged"},
        {"protocol": "none", "traffic": "flood"},
    ],
    ids=str,
)
def test_a_slow_run_is_the_fast_one_in_slow_motion(tmp_path, options):
    """If any timeout stayed behind, a dozen frames for each packet would trip it."""
    (tmp_path / "free.csv").write_text(FREE)
    line = SLOW | options | {"device": tmp_path / "free.csv", "scheme": "ml-dsa-44", "packets": 12}
    fast = adhoc_charging.run("line", **line | {"link_rate": 1}, rate=2)
    slow = adhoc_charging.run("line", **line, rate=0.01)
    assert (slow["delivered"], slow["dropped"], slow["in_flight"]) == (12, {}, 0)
    assert slow["billing"]["billed_packets"] == 12 * (options["protocol"] != "none")
    assert slow["delay_ms"]["p50"] == pytest.approx(200 * fast["delay_ms"]["p50"], rel=1e-3)
    assert slow["billing"]["control_messages"] == fast["billing"]["control_messages"]


def test_a_timeout_that_the_user_sets_is_kept():
    def find_timeout(**options):
        return adhoc_charging.run("line", **SLOW, **options, check=True)["config"][
            "confirm_timeout"
        ]

    assert (find_timeout(), find_timeout(confirm_timeout=2)) == (400, 2)


@pytest.mark.parametrize(("relays", "delivered"), [(21, 1), (22, 0)])
def test_a_source_route_must_fit_a_frame(relays, delivered):
    small = {
        "radio": "disk",
        "routing": "source",
        "mtu": 128,
        "protocol": "none",
        "packet_size": 20,
    }
    result = adhoc_charging.run("line", **small, relays=relays, packets=1)
    assert (result["delivered"], result["dropped"].get("no-route", 0)) == (delivered, 1 - delivered)
