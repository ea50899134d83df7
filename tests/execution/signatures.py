"""Checks that `default` and `compact` give the public functions of each program the types that `upstream` does.

usage: signatures.py BUFD-OPT DIRECTORY
"""

import re
import subprocess
import sys
from pathlib import Path


def get_signatures(opt, path, pipeline):
    command = [opt, path, "--verify-each", f"--pass-pipeline={pipeline}"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return [re.sub(r"%\w+: ", "", line) for line in re.findall(r"func\.func @.*", done.stdout)]


def main(opt, directory):
    paths = sorted(Path(directory).rglob("*.mlir"))
    assert paths, f"no programs in {directory}"
    for path in paths:
        expected = get_signatures(opt, path, "upstream")
        for pipeline in ["default", "compact"]:
            actual = get_signatures(opt, path, pipeline)
            assert actual == expected, f"{path}: {pipeline} gives {actual}, upstream {expected}"


if __name__ == "__main__":
    main(*sys.argv[1:])
