"""Makes the seeds and the dictionary of a fuzz target from the project's tests, generator and sources.

usage: seeds.py TARGET DIRECTORY, with BUFD_BUILD set to a build directory that has bufd-opt
"""

import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests"), str(ROOT / "tests/proto")]

from generator.program import MODES, ProgramSpec, generate_program  # noqa: E402
from tools import BUILD, run_program  # noqa: E402
from equivalent_op_models import replace_with_modelled_op  # noqa: E402

MAX_SEED_BYTES = 4000  # bytes: small inputs run faster, and a mutation is likelier to matter
PIPELINES = ["upstream", "default", "compact", "builtin.module(func.func(canonicalize,cse),bufd-default)"]
SOURCES = {
    "text": "core/[td]*/**/*.c",
    "json_module": "proto/module_*.c",
    "bytecode": "core/bytecode/*.c",
    "op_models": "proto/op_model*.c",
    "pipeline": "core/passes/**/*.c",
}


def split_functions(text):
    """Each function on its own, with the aliases, globals and functions that it names."""
    for part in text.split("// -----"):
        part = re.sub(r"(?m)^\s*//.*\n", "", part)
        items = [re.sub(r"(?m)^ +", "", item) for item in re.split(r"(?m)^(?=func\.|[#!]|\w+\.global)", part)]
        names = [(re.findall(r"[@#!][\w.]+", item) or [""])[0] for item in items]
        for name, item in zip(names, items):
            mentioned = set(re.findall(r"[@#!][\w.]+", item)) - {name}
            if item.strip() and (name != "@main" or len(items) < 3):
                yield "".join(other for key, other in zip(names, items) if key in mentioned) + item


def collect_modules():
    """Pairs of a module and the flags of its RUN line."""
    for path in sorted(ROOT.glob("tests/**/*.mlir")):
        text = path.read_text(errors="replace")
        flags = re.search(r"(?m)^// (?:RUN|PASSES): (.*)", text)
        yield from ((piece, flags[1] if flags else "") for piece in split_functions(text))
    for mode, seed in itertools.product(MODES, range(100)):
        yield from ((piece, "") for piece in split_functions(generate_program(ProgramSpec(seed, mode, size=2)).text))


def convert_to_json(text, *flags):
    return run_program("bufd-opt", "--allow-unregistered-dialect", *flags, text=text).stdout


def convert_to_bytecode(text):
    command = [BUILD / "bin/bufd-opt", "--allow-unregistered-dialect", "--emit-bytecode"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=False).stdout


def use_equivalent_op_models(text):
    """The module with modelled ops in place of built-in ones, after the models that it needs."""
    path = ROOT / "tests/proto/equivalent_op_models.json"
    encoded = re.search(r"scf\.|tensor\.(insert|extract|empty)", text) and convert_to_json(text, "--emit=json")
    if not encoded:
        return ""
    module = json.loads(encoded)
    replace_with_modelled_op(module["ops"][0])
    text = convert_to_json(json.dumps(module), "--input=json", f"--op-models={path}")
    models = json.loads(path.read_text())["ops"]
    requested = text + json.dumps([model for model in models if model["name"] in text])
    models = [model for model in models if model["name"] in requested]
    return json.dumps({"version": 1, "ops": models}, indent=0) + "\n// -----\n" + re.sub(r"(?m)^ +", "", text)


def flags_to_pipeline(flags):
    """--pass="options" on a command line is pass{options} in a pipeline."""
    found = re.findall(r"""--([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?""", flags)
    passes = [(name, "".join(options)) for name, *options in found if not re.match("split|verify|allow|mlir", name)]
    return ",".join(options if name == "pass-pipeline" else f"{name}{{{options}}}" for name, options in passes)


def collect_seeds(target):
    if target == "op_models":
        yield "\n// -----\n".join((ROOT / "docs/examples" / name).read_text() for name in ["dsp.json", "echo.mlir"])
    for (text, flags), fallback in zip(collect_modules(), itertools.cycle(PIPELINES)):
        if len(text) > MAX_SEED_BYTES:
            continue
        if target == "json_module":
            yield convert_to_json(text, "--emit=json")
        elif target == "bytecode":
            yield convert_to_bytecode(text)
        elif target == "op_models":
            yield use_equivalent_op_models(text)
        else:
            yield text if target == "text" else f"{flags_to_pipeline(flags) or fallback}\n{text}"


def build_dictionary(target):
    """The words that the code behind the target knows."""
    sources = "".join(path.read_text() for path in ROOT.glob(SOURCES[target]))
    return "".join(f'"{word}"\n' for word in sorted(set(re.findall(r'["`]([\w.-]{2,60})["`]', sources, re.ASCII))))


def main():
    target, directory = sys.argv[1], Path(sys.argv[2])
    directory.mkdir(parents=True, exist_ok=True)
    if target == "differential":
        for mode, seed in itertools.product(MODES, range(150)):
            (directory / f"{mode}-{seed}.mlir").write_text(generate_program(ProgramSpec(seed, mode, size=2)).text)
        return
    directory.with_suffix(".dict").write_text(build_dictionary(target))
    for number, text in enumerate(filter(None, collect_seeds(target))):
        (directory / str(number)).write_bytes(text if isinstance(text, bytes) else text.encode())


if __name__ == "__main__":
    main()
