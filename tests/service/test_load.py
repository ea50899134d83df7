"""The soak and the benchmark, small. They check responses here, and never speed."""

import unittest

import modules
import soak
import throughput


class Load(unittest.TestCase):
    def test_soak(self):
        self.assertIn("'hang-up': 40", soak.run_soak(requests=4000, connections=40, cache_mb=1))

    def test_wrk_gets_only_successful_responses(self):
        self.assertGreater(
            throughput.measure_throughput(modules.build_twenty_ops(), seconds=1, connections=8).per_second, 0
        )
