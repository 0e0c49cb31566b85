"""What the nodes of OpenSearch and Elasticsearch have in common."""

import os

from process import HOST, free_ports

# The benchmarks want the optimising compiler, and the tests a quick start.
JAVA = ["java", "-Xmx1g", "-XX:+UseSerialGC"]
if "WEIR_TEST_OPTIMISED" not in os.environ:
    JAVA.append("-XX:TieredStopAtLevel=1")


def node_settings(http_port: int) -> dict[str, object]:
    return {
        "node.name": "weir",
        "discovery.type": "single-node",
        "network.host": HOST,
        "http.port": http_port,
        "transport.port": free_ports(1)[0],
        "cluster.routing.allocation.disk.threshold_enabled": "false",
        # So that one request to an index of many shards overfills the queue.
        "thread_pool.write.size": 2,
        "thread_pool.write.queue_size": 4,
    }
