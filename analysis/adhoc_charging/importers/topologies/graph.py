# SPDX-License-Identifier: GPL-2.0-only
"""A network's nodes and radio links, and what is left out of it."""

from collections import Counter
from dataclasses import dataclass, field

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.tracks import MAX_NODES
from adhoc_charging.importers.rows import format_rows
from adhoc_charging.importers.text import warn
from adhoc_charging.schemes import tidy_number

MAX_LINKS = 100_000


@dataclass
class Site:
    name: str
    place: tuple[float, float] | None = None
    is_gateway: bool = False


@dataclass
class Graph:
    file: str
    sites: dict[str, Site] = field(default_factory=dict)
    """By the file's own keys, in its order."""
    links: dict[tuple[str, str], tuple[float, float]] = field(default_factory=dict)
    """The quality from the first end to the second, and back."""
    left_out: Counter[str] = field(default_factory=Counter)
    """By a phrase in which a # stands for the plural's s."""

    def link(self, source: str, target: str, quality: float, reverse: float) -> None:
        """A node has one radio here, so of several links between two nodes the best is kept."""
        if (target, source) in self.links:
            source, target, quality, reverse = target, source, reverse, quality
        known = self.links.setdefault((source, target), new := (quality, reverse))
        if known is not new:
            self.left_out["further link# between the same two nodes"] += 1
            self.links[source, target] = max(known, new, key=lambda both: both[0] * both[1])
        if len(self.links) > MAX_LINKS:
            raise UserError(f"{self.file} has more than the limit of {MAX_LINKS:,} links")

    def mark_gateways(self, uplinks: set[str], cables: list[tuple[str, str]]) -> None:
        """Those that have an uplink, or reach one by cables alone."""
        import networkx

        wired = networkx.Graph(cables)
        wired.add_nodes_from(uplinks)
        for site in networkx.connected_components(wired):
            for key in site if site & uplinks else ():
                self.sites[key].is_gateway = True

    def keep_largest_island(self) -> None:
        """No packet could cross from one to another. Of two as large, the file's first is kept."""
        import networkx  # Most commands name no topology.

        whole = networkx.Graph(ends for ends, both in self.links.items() if any(both))
        if not whole:
            raise UserError(f"{self.file} has no radio link between two nodes that are online")
        islands = list(networkx.connected_components(whole))
        kept = max(islands, key=len)
        if len(kept) > MAX_NODES:
            raise UserError(
                f"{self.file} links {len(kept):,} nodes, over the limit of {MAX_NODES:,}"
            )
        self.left_out["node# without a radio link"] += len(self.sites) - len(whole)
        others = f"{len(islands) - 1} smaller island{'s' * (len(islands) > 2)}"
        self.left_out[f"node# on {others}"] += len(whole) - len(kept)
        self.sites = {key: site for key, site in self.sites.items() if key in kept}
        self.links = {ends: both for ends, both in self.links.items() if {*ends} <= kept}

    def report(self) -> None:
        if parts := [
            f"{n:,} {what.replace('#', 's' * (n > 1))}" for what, n in self.left_out.items() if n
        ]:
            gateways = sum(site.is_gateway for site in self.sites.values())
            warn(
                f"{self.file}: using {len(self.sites):,} nodes, {gateways} of them gateways, "
                f"and {len(self.links):,} links; leaving out {', '.join(parts)}"
            )

    def format(self) -> str:
        """Nodes that share a name get their keys too."""
        uses = Counter(site.name for site in self.sites.values())
        names = {
            key: site.name if uses[site.name] == 1 else f"{site.name} ({key})"
            for key, site in self.sites.items()
        }
        if len({*names.values()}) < len(names):  # One was already called so.
            names = {key: f"{site.name} ({key})" for key, site in self.sites.items()}
        rows: list[list[object]] = [["source", "target", "quality", "reverse", "x", "y", "gateway"]]
        for key, site in self.sites.items():
            place = [*map(tidy_number, site.place)] if site.place else ["", ""]
            rows.append([names[key], "", "", "", *place, int(site.is_gateway)])
        for (source, target), both in self.links.items():
            rows.append([names[source], names[target], *map(tidy_number, both), "", "", ""])
        return format_rows(rows)
