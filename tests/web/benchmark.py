#!/usr/bin/python3
"""Times the page on a large module, each action up to the frame that shows it.

The processor time is that of the page's main thread, and is reliable under system load.

usage: PYTHONPATH=tests/service tests/web/benchmark.py FILE [PIPELINE]
"""

import pathlib
import statistics
import sys

from browser import Page
from daemons import Daemon

# name: (runs, what run number `i` does)
ACTIONS = {
    "load a file, until all is shown": (5, "editor.setValue(`// ${i}\\n${text}`); await done()"),
    "type a character": (40, "editor.replaceSelection(' ')"),
    "edit, until all is shown (with the 200 ms pause)": (10, "editor.replaceSelection(`// ${i}\\n`); await done()"),
    "move the cursor 7 lines": (40, "editor.setCursor(2000 + 7 * i)"),
    "scroll 100 pixels": (40, "editor.scrollTo(0, 50000 + 100 * i)"),
    "click a copy": (20, "const rows = document.querySelectorAll('#copies .row'); rows[i % rows.length]?.click()"),
    "zoom the plot": (20, "plot.dispatchEvent(new KeyboardEvent('keydown', {key: i % 10 < 5 ? '+' : '-'}))"),
}

TIMER = """
const [runs, finish] = arguments;
const editor = document.querySelector('#source .CodeMirror').CodeMirror, text = editor.getValue();
const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
const done = async () => { while (document.body.dataset.state !== 'done') await painted(); };
(async () => {
    const times = [];
    for (let i = 0; i < runs; i++) {
        await painted();
        const start = performance.now();
        ACTION;
        await painted();
        times.push(performance.now() - start);
    }
    await done();
    finish(times);
})();
"""


def get_cpu_time_ms(page):
    metrics = page.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration") * 1000


def main(path, pipeline="default"):
    with Daemon() as daemon, Page() as page:
        page.open(daemon)
        page.choose("#pipeline", pipeline)
        if page.open_file(pathlib.Path(path).resolve()) != "done":
            sys.exit(page.get_text("#diagnostics"))
        page.driver.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        for name, (runs, action) in ACTIONS.items():
            before = get_cpu_time_ms(page)
            times = page.driver.execute_async_script(TIMER.replace("ACTION", action), runs)
            print(
                f"{name:50} median {statistics.median(times):5.0f} ms, worst {max(times):5.0f} ms, "
                f"processor {(get_cpu_time_ms(page) - before) / runs:6.1f} ms"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
