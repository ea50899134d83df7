"""Measures whether the differential fuzzer finds a fault when one rule of a legality query is disabled.

`generate` writes copies of the queries' sources, with a switch for each rule of legality_rules.py. CMake links them
into fuzz_rules, which disables the rules that BUFD_DISABLED_RULES names. `run` fuzzes once for each rule.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from legality_rules import RULES_BY_SOURCE, Rule

ROOT = Path(__file__).resolve().parents[2]
SWITCHES = """#include <stdlib.h>
#include <string.h>
static bool is_rule_disabled[{count}];
[[gnu::constructor]] static void read_disabled_rules(void)
{{
    static const char *const names[] = {{{names}}};
    const char *list = getenv("BUFD_DISABLED_RULES");
    for (int i = 0; list && i < {count}; i++)
        for (const char *found = list; (found = strstr(found, names[i])); found++)
            is_rule_disabled[i] |= !!strchr(",", found[strlen(names[i])]);
}}
#line 1
"""


def get_qualified_name(source: str, rule: Rule) -> str:
    return f"{Path(source).stem}/{rule.name}"


def find_expression(source: str, text: str, rule: Rule) -> tuple[int, int]:
    escaped = r"\s*".join(map(re.escape, rule.pattern.split()))
    matches = list(re.finditer(escaped.replace("«", "(").replace("»", ")"), text))
    if len(matches) != 1:
        sys.exit(f"{source}: the pattern of the rule '{rule.name}' matches {len(matches)} times; expected once")
    return matches[0].span(1)


def generate_sources(output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    for source, rules in RULES_BY_SOURCE.items():
        text = (ROOT / source).read_text()
        spans = [(find_expression(source, text, rule), index) for index, rule in enumerate(rules)]
        for (start, end), index in sorted(spans, reverse=True):
            switch = f"(is_rule_disabled[{index}] ? ({rules[index].disabled_value}) : ({text[start:end]}))"
            text = text[:start] + switch + text[end:]
        names = ", ".join(f'"{get_qualified_name(source, rule)}"' for rule in rules)
        (output_directory / Path(source).name).write_text(SWITCHES.format(count=len(rules), names=names) + text)


def run_fuzzer(fuzzer: Path, disabled_rule: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"BUFD_DISABLED_RULES": disabled_rule}
    done = subprocess.run([fuzzer, *arguments], env=environment, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{fuzzer} exited with {done.returncode}: {done.stderr}")
    return done


def fuzz_without_rule(name: str, options: argparse.Namespace) -> bool:
    """A finding counts only if its program passes with the rule enabled."""
    program_count, cpu_seconds, seed, outcome = 0, 0.0, options.seed, ""
    while not outcome and program_count < options.programs:
        with tempfile.TemporaryDirectory() as directory:
            flags = [f"--programs={options.programs - program_count}", f"--seed={seed}", f"--findings={directory}"]
            report = run_fuzzer(options.fuzzer, name, "--stop-at-first", *flags, *options.seeds).stdout
            totals = re.findall(r"(\d+) checked in .* and ([\d.]+) s of CPU time", report)[-1]
            program_count += int(totals[0])
            cpu_seconds += float(totals[1])
            seed += 1
            for finding in Path(directory).iterdir():
                if run_fuzzer(options.fuzzer, "", "--replay", finding).returncode == 0:
                    outcome = finding.stem.rpartition("-")[0]
                    outcome += ", by a stress pass" if "stress-" in finding.read_text() else ""
                    options.findings.mkdir(parents=True, exist_ok=True)
                    shutil.copy(finding, options.findings / f"{name.replace('/', '-')}.mlir")
    print(f"{name:40} {program_count:7} programs {cpu_seconds:6.1f} s  {outcome or 'MISSED'}", flush=True)
    return bool(outcome)


def fuzz_each_rule(options: argparse.Namespace) -> int:
    names = [get_qualified_name(source, rule) for source, rules in RULES_BY_SOURCE.items() for rule in rules]
    results = [fuzz_without_rule(name, options) for name in names if re.search(options.rules, name)]
    print(f"found {sum(results)} of {len(results)}")
    return 0 if all(results) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("generate").add_argument("output_directory", type=Path)
    run = commands.add_parser("run")
    run.add_argument("--fuzzer", type=Path, required=True, help="the fuzz_rules executable")
    run.add_argument("--findings", type=Path, required=True, help="the directory for each rule's finding")
    run.add_argument("--programs", type=int, required=True, help="the limit for each rule")
    run.add_argument("--rules", default="", help="a regular expression that selects rules by name")
    run.add_argument("--seed", type=int, default=1)
    run.add_argument("seeds", nargs="*", help="seed files and directories")
    options = parser.parse_args()
    if options.command == "run":
        return fuzz_each_rule(options)
    generate_sources(options.output_directory)
    return 0


if __name__ == "__main__":
    sys.exit(main())
