# SPDX-License-Identifier: GPL-2.0-only
"""What ns-3's test.py runs: (command, whether to run it, whether to run it under valgrind)."""

cpp_examples = [
    ("charging-costs", "True", "True"),
    ("charging-minimal", "True", "True"),
    ("charging-line --relays=3 --protocol=sprite --routing=aodv", "True", "True"),
    ("charging-line --traffic=tcp --scheme=rsa-1024 --sign-every=2", "True", "True"),
    ("charging-manet --nodes=20 --side=500 --duration=10", "True", "False"),
]

python_examples = []
