"""Time importing lm-eval samples against a json.loads loop into pandas.

    python benchmarks/import_speed.py FOLDER [--shape many|one] [--gigabytes 1]

FOLDER is lm-eval's output. If it does not exist, simulated samples are written there first:
five-shot multiple choice, as 57 subjects for several models, or as one file of distinct questions.
"""

import argparse
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from timing import race

STAMP = "2025-01-01T00-00-00.000000"
WORDS = [
    f"{a}{b}{c}" for a in "bdklmprst" for b in ("a", "ei", "o", "ua") for c in ("n", "st", "lk")
]
LOOP = """
import json, pathlib, sys
import pandas as pd
rows = []
for path in sorted(pathlib.Path(sys.argv[1]).rglob("samples_*.jsonl")):
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            sample = json.loads(line)
            rows.append(%s)
pd.DataFrame(rows)
"""
PEERS = {
    "json.loads, whole rows": LOOP % "sample",
    "json.loads, four fields": LOOP
    % "{k: sample.get(k) for k in ('doc_id', 'doc', 'resps', 'acc')}",
}


def sample(task: str, number: int, shots: str, chance: random.Random) -> dict[str, Any]:
    fixed = random.Random(f"{task}{number}")
    question = " ".join(fixed.choices(WORDS, k=45))
    choices = [" ".join(fixed.choices(WORDS, k=7)) for _ in range(4)]
    doc = {"question": question, "subject": task, "choices": choices, "answer": fixed.randrange(4)}
    prompt = f"{shots}{question}\n" + "\n".join(choices) + "\nAnswer:"
    odds = [-5 * chance.random() for _ in choices]
    answers = [[str(value), "False"] for value in odds]
    return {
        "doc_id": number,
        "doc": doc,
        "target": str(doc["answer"]),
        "arguments": {
            f"gen_args_{n}": {"arg_0": prompt, "arg_1": f" {letter}"}
            for n, letter in enumerate("ABCD")
        },
        "resps": [[answer] for answer in answers],
        "filtered_resps": answers,
        "filter": "none",
        "metrics": ["acc"],
        **{
            f"{name}_hash": hashlib.sha256(text.encode()).hexdigest()
            for name, text in (("doc", question), ("prompt", prompt), ("target", question[:9]))
        },
        "acc": float(odds.index(max(odds)) == doc["answer"]),
    }


def simulate(folder: Path, shape: str, size: float) -> None:
    chance = random.Random(0)
    shots = "".join(" ".join(chance.choices(WORDS, k=70)) + "\nAnswer: A\n\n" for _ in range(5))
    tasks = [f"exam_{n}" for n in range(57 if shape == "many" else 1)]
    count = 246 if shape == "many" else int(size / len(json.dumps(sample("", 0, shots, chance))))
    written = model = 0
    while written < 0.99 * size:
        model += 1
        run = folder / f"model-{model}"
        run.mkdir(parents=True)
        results = {}
        for task in tasks:
            right = 0
            with (run / f"samples_{task}_{STAMP}.jsonl").open("w") as file:
                for number in range(count):
                    row = sample(task, number, shots, chance)
                    right += row["acc"]
                    written += file.write(json.dumps(row) + "\n")
            results[task] = {"acc,none": right / count}
        document = {"results": results, "group_subtasks": {"exam": tasks}, "model_name": run.name}
        (run / f"results_{STAMP}.json").write_text(json.dumps(document))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shape", choices=["many", "one"], default="many")
    parser.add_argument("--gigabytes", type=float, default=1)
    arguments = parser.parse_args()
    if not arguments.folder.exists():
        simulate(arguments.folder, arguments.shape, arguments.gigabytes * 1e9)
    memory = {}

    def run(name: str, *command: str) -> None:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{name} failed")
        memory[name] = usage.ru_maxrss / 2**20

    def ours() -> None:
        with tempfile.TemporaryDirectory() as workspace:
            program = str(Path(sys.executable).with_name("benchlens"))
            run(
                "benchlens", program, "import", str(arguments.folder), "--no-build", "-w", workspace
            )

    peers = {
        name: partial(run, name, sys.executable, "-c", code, str(arguments.folder))
        for name, code in PEERS.items()
    }
    best = race({"benchlens": ours, **peers})
    size = sum(path.stat().st_size for path in arguments.folder.rglob("*.jsonl"))
    print(f"{size / 1e9:.2f} GB, load average {os.getloadavg()[0]:.1f}")
    for name, seconds in best.items():
        print(
            f"{name:24}{seconds:6.2f} s {memory[name]:6.2f} GB {seconds / best['benchlens']:5.1f}×"
        )


if __name__ == "__main__":
    main()
