# SPDX-License-Identifier: GPL-2.0-only
"""What ns-3's test.py runs: (command, whether to run it, whether to run it under valgrind)."""

cpp_examples = [
    ("charging-coding --generations=2 --modulus=64 --polluter=1", "True", "False"),
    ("charging-cheats --packets=10", "True", "False"),
    ("charging-demonstrator --segments=10", "True", "False"),
    ("charging-newcomer --rings=2", "True", "True"),
    ("charging-own-protocol", "True", "True"),
    ("charging-own-signatures", "True", "True"),
    ("charging-measure --schemes=rsa-512 --seconds=0.01", "True", "True"),
    ("charging-minimal", "True", "True"),
    ("charging-line --relays=3 --protocol=sprite --routing=aodv", "True", "True"),
    ("charging-line --traffic=tcp --scheme=rsa-1024 --sign-every=2", "True", "True"),
    (
        "charging-line --radio=disk --routing=aodv --sign-routing=every-hop --mtu=128 --packets=3 "
        "--device=pi4 --device-mix=1:cortex-m4 --scheme=ed25519 --signing=hash-chain",
        "True",
        "True",
    ),
    (
        "charging-manet --nodes=10 --side=400 --duration=2 --traffic=flood --flows=3 --rate=20 "
        "--mtu=255 --drain=0.1",
        "True",
        "False",
    ),
    ("charging-manet --nodes=20 --side=500 --duration=10", "True", "False"),
    (
        "charging-manet --radio=disk --routing=shortest --nodes=20 --side=700 "
        "--speed=20:30 --duration=20 --crypto=modelled",
        "True",
        "False",
    ),
    (
        "charging-manet --nodes=12 --side=500 --duration=10 --access-point=0 --newcomers=3 "
        "--certificates=exchanged --battery=7 --cpu-power-mw=400 --cheat=25%:selfish",
        "True",
        "False",
    ),
]

python_examples = []
