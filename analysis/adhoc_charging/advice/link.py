# SPDX-License-Identifier: GPL-2.0-only
"""How long a frame takes on the scenarios' radios, by their link rate."""

import math
from dataclasses import dataclass

from adhoc_charging.results.setups import OFDM_RATES

DSSS_RATES = (1, 2, 5.5, 11)
SLOWEST_RATE = 0.001
IP_HEADER_BYTES = 20
FRAMING_BYTES, ACK_BYTES = 36, 14


@dataclass(frozen=True)
class Link:
    """802.11g at its rates, and 802.11b with the long preamble at any other.

    Below 1 Mb/s it is 802.11b slowed down as a whole.
    """

    rate: float
    """In Mb/s."""
    mtu: float

    @property
    def can_be_simulated(self) -> bool:
        return SLOWEST_RATE <= self.rate < 1 or self.rate in (*DSSS_RATES, *OFDM_RATES)

    @property
    def slowdown(self) -> float:
        return max(1, 1 / self.rate)

    @property
    def preamble_ms(self) -> float:
        """Under 802.11g with the service bits, the mean padding and the signal extension."""
        return 0.028 + 0.022 / self.rate if self.rate in OFDM_RATES else 0.192 * self.slowdown

    @property
    def gaps_ms(self) -> float:
        """Before a frame and before its acknowledgement, with the mean backoff."""
        return 0.21 if self.rate in OFDM_RATES else 0.37 * self.slowdown

    def for_requests(self) -> "Link":
        """Routing broadcasts at the lowest rate."""
        return Link(OFDM_RATES[0] if self.rate in OFDM_RATES else min(self.rate, 1), self.mtu)

    def count_fragments(self, segment_bytes: float) -> int:
        return math.ceil(segment_bytes / ((self.mtu - IP_HEADER_BYTES) // 8 * 8))

    def find_air_ms(self, size: float, frames: float) -> float:
        """For so many bytes in all, in so many frames."""
        return 8 * (size + frames * FRAMING_BYTES) / self.rate / 1000 + frames * self.preamble_ms

    def find_exchange_ms(self, segment_bytes: float, gaps_ms: float) -> float:
        """For a segment's IP fragments, each with its acknowledgement."""
        frames = self.count_fragments(segment_bytes)
        size = segment_bytes + frames * (IP_HEADER_BYTES + ACK_BYTES)
        return self.find_air_ms(size, frames) + frames * (self.preamble_ms + gaps_ms)
