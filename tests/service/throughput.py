"""Loads a daemon with wrk on loopback, for the `rate` section of scripts/bench."""

import collections
import re
import subprocess

from daemons import TIMEOUT, Daemon

# wrk's script. A counter in a comment makes each request distinct, so it is hashed, compiled and stored. Without
# a request(), wrk formats its one request once, and takes less of the cores.
SCRIPT = """
function init(arguments)
  local module, count = io.open(arguments[1]):read("*a"), 0
  wrk.method, wrk.body = "POST", module
  if arguments[2] == "no-cache" then
    wrk.headers["Cache-Control"] = "no-cache"
  elseif arguments[2] == "distinct" then
    request = function()
      count = count + 1
      return wrk.format(nil, nil, nil, module .. "// " .. count .. "\\n")
    end
  end
end
"""

Rate = collections.namedtuple("Rate", "per_second cpu_microseconds")


def measure_throughput(module, seconds, connections, workers=2, requests="distinct", pipeline="default"):
    """`requests` is "distinct", "same" or "no-cache"."""
    with Daemon(workers=workers) as daemon:
        (daemon.directory / "module.mlir").write_text(module)
        (daemon.directory / "script.lua").write_text(SCRIPT)
        url = f"{daemon.url}/v1/compile?pipeline={pipeline}"
        cpu_before = daemon.get_metric("process_cpu_seconds_total")
        report = subprocess.run(
            [
                "wrk",
                "-t1",
                f"-c{connections}",
                f"-d{seconds}s",
                "--timeout=60s",
                "-s",
                "script.lua",
                url,
                "--",
                "module.mlir",
                requests,
            ],
            cwd=daemon.directory,
            capture_output=True,
            text=True,
            check=True,
            timeout=seconds + TIMEOUT,
        ).stdout
        cpu = daemon.get_metric("process_cpu_seconds_total") - cpu_before
        assert "Non-2xx" not in report and "Socket errors" not in report, report
        assert requests == "same" or daemon.get_status()["cache"]["hits"] == 0
    response_count = int(re.search(r"(\d+) requests in", report)[1])
    return Rate(float(re.search(r"Requests/sec:\s*(\S+)", report)[1]), cpu / max(response_count, 1) * 1e6)
