# SPDX-License-Identifier: GPL-2.0-only
"""The options --area and --speed and the offered load, which a result records as other settings."""

import pandas as pd

PARTS = {"area": ["side"], "speed": ["min_speed", "max_speed"]}
OFFERED_LOAD = "offered_load"
LOAD_FACTORS = ("rate", "packet_size", "flows")
SEPARATORS = {"area": "x", "speed": ":"}


def split_pair(option: str, value: object) -> tuple[float, ...]:
    """Empty if the value is no pair."""
    try:
        first, second = map(float, str(value).split(SEPARATORS[option]))
    except ValueError:
        return ()
    return first, second


def add_offered_load(frame: pd.DataFrame, settings: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """The payload that all flows offer, in kb/s. Its factors stay, and follow it."""
    if not {"rate", "packet_size"} <= set(settings) or "program_options" in settings:
        return frame, settings
    flows = frame["flows"].fillna(1) if "flows" in settings else 1
    load = (frame["rate"] * frame["packet_size"] * flows / 125).round(9)
    return frame.assign(**{OFFERED_LOAD: load}), list(dict.fromkeys([*settings, OFFERED_LOAD]))


def join_parts(
    frame: pd.DataFrame, settings: list[str], option: str
) -> tuple[pd.DataFrame, list[str]]:
    """With one setting as the option spells it, in the place of its parts."""
    if option == OFFERED_LOAD:
        return add_offered_load(frame, settings)
    parts = PARTS.get(option, [])
    # A user's program may mean something else by these names.
    if not parts or not set(parts) <= set(settings) or "program_options" in settings:
        return frame, settings
    pairs = frame[[parts[0], parts[-1]]].dropna()
    texts = [f"{a:.15g}{SEPARATORS[option]}{b:.15g}" for a, b in pairs.to_numpy().tolist()]
    joined = pd.Series(texts, pairs.index, dtype=object).reindex(frame.index)
    if option in frame:
        joined = joined.where(joined.notna(), frame[option])
    names = dict.fromkeys(option if name in parts else name for name in settings)
    return frame.assign(**{option: joined}).drop(columns=parts), list(names)
