"""Includes follow the layer order of the table in docs/architecture.md."""

import collections
import graphlib
import re
import unittest
from os.path import dirname
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROWS = re.findall(
    r"(?m)^\| `([\w/]+)` \|.*\|(.*)\|$",
    (ROOT / "docs/architecture.md").read_text().split("\n## Layers\n")[1].split("\n## ")[0],
)
BUILDS_ON = {layer: re.findall(r"`(.*?)`", below) for layer, below in ROWS}
INCLUDES = {
    str(path.relative_to(ROOT)): re.findall(r'(?m)^\s*#\s*include "(.*)"', path.read_text())
    for top in ("core", "proto", "server", "clients")
    for path in (ROOT / top).rglob("*.[ch]")
    if "node_modules" not in path.parts
}


def get_layer(path):
    return next((layer for layer in BUILDS_ON if path.startswith(layer + "/")), None)


def get_allowed_layers(layer):
    if layer in ("server", "clients"):
        return {layer, "proto", "core/support"}
    return {layer}.union(*map(get_allowed_layers, BUILDS_ON[layer]))


class Layers(unittest.TestCase):
    maxDiff = None

    def test_every_source_has_a_layer_and_every_layer_a_source(self):
        self.assertEqual([path for path in INCLUDES if not get_layer(path)], [])
        self.assertEqual(set(map(get_layer, INCLUDES)), set(BUILDS_ON))

    def test_includes_point_down(self):
        """A path that does not start at the root has no layer, so it is rejected."""
        self.assertEqual(
            [
                f"{path} includes {header}"
                for path, headers in INCLUDES.items()
                for header in headers
                if get_layer(header) not in get_allowed_layers(get_layer(path))
            ],
            [],
        )

    def test_layers_directories_and_headers_form_no_cycle(self):
        directories = collections.defaultdict(set)
        for path, headers in INCLUDES.items():
            directories[dirname(path)] |= set(map(dirname, headers)) - {dirname(path)}
        for graph in (BUILDS_ON, directories, INCLUDES):
            self.assertLessEqual(set(graph), set(graphlib.TopologicalSorter(graph).static_order()))


if __name__ == "__main__":
    unittest.main()
