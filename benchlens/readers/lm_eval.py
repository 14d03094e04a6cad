"""lm-evaluation-harness 0.3 and 0.4: the file of aggregate results."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchlens.names import name_key
from benchlens.readers.files import File, run_time
from benchlens.readers.records import Reading, Source, number
from benchlens.readers.vocabulary import (
    metric_name,
    model_name,
    share_unit,
    split_task,
    variant_of,
)

FORMAT = "lm-eval"
NAME_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
NOT_METRICS = ("alias", "name", "sample_len", "sample_count", "samples")
# These tasks write their shares out of 100.
OUT_OF_100 = re.compile(r"squad_?v?2|scrolls_")


def recognises(file: File) -> bool:
    return is_results(file.document)


def is_results(document: Any) -> bool:
    if not isinstance(document, dict) or not isinstance(document.get("results"), dict):
        return False
    has_filter = (
        isinstance(metrics, dict) and any("," in key for key in metrics)
        for metrics in document["results"].values()
    )
    return bool(document.keys() & {"versions", "n-shot", "configs"}) or any(has_filter)


def read(file: File, source: Source) -> None:
    run = Run(file.document, file.path)
    if run.named is None:
        source.notes.append("its arguments name no model, so the name may be made up; see --model")
    for task, metrics in run.results.items():
        for key, value in metrics.items():
            metric, _, method = key.partition(",")
            if metric in NOT_METRICS or metric.endswith("_stderr") or number(value) is None:
                continue
            stderr = metrics.get(f"{metric}_stderr{',' if method else ''}{method}")
            reading = run.reading(task, metric, method)
            source.readings.append(replace(reading, score=float(value), stderr=number(stderr)))


class Run:
    """What a results file says about the model and the tasks, which its samples share."""

    def __init__(self, document: dict[str, Any], path: Path) -> None:
        self.document, self.path = document, path
        self.config = document.get("config") or {}
        self.results: dict[str, dict[str, Any]] = document.get("results", {})
        self.groups = {k: v for k, v in (document.get("group_subtasks") or {}).items() if v}
        for group in document.get("groups") or ():
            # Before 0.4.2 a group's members are known only from their configurations.
            members = [t for t, c in self.about("configs").items() if group in _listed(c, "group")]
            members = members or [t for t in self.results if t.startswith(f"{group}_")]
            self.groups.setdefault(group, members)
        arguments = self.config.get("model_args") or {}
        if isinstance(arguments, str):
            pairs = (pair.partition("=") for pair in arguments.split(","))
            arguments = {key.strip(): value.strip() for key, _, value in pairs}
        self.arguments: dict[str, Any] = arguments
        self.named = next((arguments[key] for key in NAME_ARGUMENTS if arguments.get(key)), None)

    def about(self, section: str) -> dict[str, Any]:
        return self.document.get(section) or {}

    @cached_property
    def model(self) -> Reading:
        config, arguments = self.config, dict(self.arguments)
        name = self.document.get("model_name") or self.named or self.path.parent.name
        if not (arguments.get("peft") or arguments.get("delta")):
            arguments.pop("pretrained", None)
        variant = variant_of(
            arguments | {"dtype": config.get("model_dtype") or arguments.get("dtype")}
        )
        if self.document.get("chat_template") or config.get("apply_chat_template"):
            variant["chat_template"] = "true"
        if instruction := self.document.get("system_instruction_sha"):
            variant["system_prompt"] = instruction[:7]
        if re.fullmatch(r"[0-9a-f]{40}", str(config.get("model_sha"))):
            variant["commit"] = config["model_sha"]
        size = number(config.get("model_num_parameters")) or 0
        return Reading(
            model=model_name(name, arguments.get("revision")),
            benchmark="",
            score=None,
            variant=variant,
            params_b=size / 1e9 if size > 0 else None,
            run_at=number(self.document.get("date")) or run_time(self.path.name),
        )

    def leaves(self, task: str, above: tuple[str, ...] = ()) -> Iterator[str]:
        if task not in self.groups or task in above:
            yield task
        else:
            for member in self.groups[task]:
                yield from self.leaves(member, (*above, task))

    @cached_property
    def owners(self) -> dict[str, str]:
        """For each task or group inside a benchmark, that benchmark.

        A group is one benchmark if its tasks are named after it (mmlu), and else only a
        collection of benchmarks (glue, leaderboard).
        """
        owners: dict[str, str] = {}
        by_size = sorted(self.groups, key=lambda g: (len(list(self.leaves(g))), -len(g)))
        for group in by_size:
            leaves = set(self.leaves(group))
            if group != "leaderboard" and all(
                name_key(t).startswith(name_key(group)) for t in leaves
            ):
                inner = [g for g in self.groups if set(self.leaves(g)) <= leaves]
                owners |= dict.fromkeys([*leaves, *inner], group)
        return owners

    def category(self, task: str) -> str | None:
        """The group between a task and its benchmark, as STEM is in MMLU."""
        owner = self.owners.get(task)
        groups = (g for g in self.groups.get(owner, ()) if g != task and task in self.leaves(g))
        return next((group.removeprefix(f"{owner}_") for group in groups), None)

    def reading(self, task: str, metric: str, method: str | None) -> Reading:
        """A reading with everything but its score."""
        owner, is_group = self.owners.get(task), task in self.groups
        names: dict[str, Any]
        if owner and owner != task:
            part = task.removeprefix(owner).lstrip("-_") or task
            names = {"benchmark": owner, "part": part, "task": task, "is_rollup": is_group}
        elif is_group:
            names = {"benchmark": task, "is_rollup": owner is None}
        else:
            names = split_task(task)

        leaves = list(self.leaves(task))
        # A group's own entry can say 0 shots while all its tasks say 5.
        shots = Counter(self.about("n-shot").get(leaf) for leaf in self.leaves(owner or task))
        usual = next(iter(shots.most_common(1)), (None,))[0]
        counts = [self.about("n-samples").get(leaf) or {} for leaf in leaves]
        limit = number(self.config.get("limit"))
        if counts and all("effective" in count for count in counts):
            n_questions = sum(count["effective"] for count in counts)
            is_limited = n_questions < sum(count["original"] for count in counts)
        else:
            n_questions = int(limit) * len(leaves) if limit and limit >= 1 else None
            is_limited = bool(limit)
        version = self.about("versions").get(task)
        return replace(
            self.model,
            **names,
            metric=metric_name(metric, method),
            unit=share_unit(metric, "percent" if OUT_OF_100.match(task) else "fraction"),
            higher_is_better=(self.about("higher_is_better").get(task) or {}).get(metric),
            shots=self.config.get("num_fewshot") if usual is None else usual,
            version=f"{version:g}" if isinstance(version, int | float) else None,
            n_questions=n_questions,
            is_limited=is_limited,
        )


def _listed(config: dict[str, Any], key: str) -> list[str]:
    value = config.get(key) or []
    return [value] if isinstance(value, str) else value
