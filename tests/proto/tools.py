"""The built programs, and the files that these tests share."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUFD_BUILD", ROOT / "build")).resolve()
EXAMPLES = ROOT / "docs/examples"
UPDATE = (EXAMPLES / "update.mlir").read_text()
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "BUFD_SERVER"}
ENVIRONMENT["PATH"] = os.pathsep.join([str(BUILD / "bin"), str(BUILD / "tests/proto"), os.environ["PATH"]])


def run_program(program, *flags, text="", directory=EXAMPLES):
    return subprocess.run(
        [BUILD / "bin" / program, *flags],
        input=text,
        capture_output=True,
        cwd=directory,
        env=ENVIRONMENT,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=60,
    )


def run_opt(*flags, text=""):
    """What bufd-opt prints. It must succeed."""
    done = run_program("bufd-opt", *flags, text=text)
    if done.returncode:
        raise AssertionError(f"exit {done.returncode}: {done.stderr}")
    return done.stdout


def create_validator(name, component=None):
    import jsonschema

    schema = json.loads(name.read_text())
    if component:
        schema = {"$ref": f"#/components/schemas/{component}", "components": schema["components"]}
    return jsonschema.Draft202012Validator(schema)
