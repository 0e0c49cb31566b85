#!/usr/bin/env python3
"""The SQL cases on three node processes. Usage: cases_test.py WEIR TEST_SQL [FILTER]"""

import os
import subprocess
import sys
from contextlib import ExitStack, closing

from cluster import Node

if __name__ == "__main__":
    with ExitStack() as stack:
        nodes = [stack.enter_context(closing(Node("127.0.0.1:0"))) for _ in range(3)]
        environment = os.environ | {"WEIR_TEST_NODES": ",".join(node.address for node in nodes)}
        command = [sys.argv[2], *(sys.argv[3:] or ["[case]"]), "--section", "on nodes"]
        status = subprocess.run(command, env=environment, check=False).returncode
        sys.exit(status or not all(node.is_running() for node in nodes))
