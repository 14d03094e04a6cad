"""A small, sound sample of each format: {name of the sample: {path: content}}."""

STAMP = "2025-03-01T10-00-00.000001"
SCORES = [
    ["model", "params_b", "type", "MMLU", "GSM8K", "wiki ppl", "Average"],
    ["lab/a-7b", "7", "base", "61.5", "40%", "9.1", "50.7"],
    ["lab/b-chat", "13B", "chat", "70.2 ± 0.4", "-", "1,234", "70.2"],
    ["c", "", "", "30", "20%", "12", "25"],
]
LONG = [{"model": m, "benchmark": b, "score": 7.5 * len(m + b)} for m in ("a", "bb") for b in "xy"]
RESPONSES = [
    {"model": m, "benchmark": "x", "item_id": n, "score": n % 2, "prediction": "AB"[n % 2]}
    | {"question": f"Q{n}", "choices": ["up", "down"], "answer": "B"}
    for m in "ab"
    for n in range(3)
]
QUESTIONS = [
    ["benchmark", "item_id", "question", "choices", "answer", "subject"],
    ["x", "1", "Is it?", '["yes", "no"]', "0", "art"],
    ["x", "2", "And?", "up|down", "down", "law"],
]
MATRIX = [["model", "q1", "q2", "q3"], ["a", "1", "0", "true"], ["b", "0", "", "1"]]

LM_EVAL_RESULTS = {
    "results": {"exam": {"acc,none": 0.5}, "exam_a": {"acc,none": 0.5, "acc_stderr,none": 0.1}},
    "group_subtasks": {"exam": ["exam_a"]},
    "configs": {"exam_a": {"num_fewshot": 5, "filter_list": [{"name": "none"}]}},
    "versions": {"exam_a": 1.0},
    "n-shot": {"exam_a": 5},
    "higher_is_better": {"exam_a": {"acc": True}},
    "n-samples": {"exam_a": {"original": 2, "effective": 2}},
    "config": {"model": "hf", "model_args": "pretrained=lab/m,dtype=float16", "limit": None},
    "date": 1740823200.0,
}
LM_EVAL_SAMPLES = [
    {
        "doc_id": n,
        "doc": {"question": f"Q{n}", "choices": ["up", "down"], "subject": "a"},
        "target": str(n),
        "arguments": {f"gen_args_{k}": {"arg_0": "Q", "arg_1": f" {'AB'[k]}"} for k in (0, 1)},
        "filtered_resps": [["-1", "False"], ["-2", "False"]],
        "filter": "none",
        "metrics": ["acc"],
        "acc": 1.0 - n,
    }
    for n in (0, 1)
]
WRITE_OUT = [
    {"doc_id": n, "prompt_0": "It is up", "prompt_1": "It is down", "truth": n}
    | {"logit_0": -1.0, "logit_1": -2.0, "acc": str(n == 0)}
    for n in (0, 1)
]

INSPECT_HEADER = {
    "status": "success",
    "eval": {"task": "quiz", "model": "lab/m", "created": "2025-03-01T10:00:00+00:00"}
    | {"dataset": {"samples": 2}, "config": {"epochs": 1}, "task_args": {"fewshot": 0}},
    "results": {"total_samples": 2, "completed_samples": 2}
    | {"scores": [{"name": "choice", "metrics": {"accuracy": {"value": 0.5}}}]},
}
INSPECT_SAMPLES = [
    {"id": n, "epoch": 1, "input": [{"role": "user", "content": f"Q{n}"}], "target": "A"}
    | {"choices": ["up", "down"], "scores": {"choice": {"value": "CI"[n], "answer": "AB"[n]}}}
    for n in (0, 1)
]


def _stat(name, mean):
    return {"name": {"name": name, "split": "test"}, "count": 1, "mean": mean}


HELM = {
    "run_spec.json": {
        "name": "exam:subject=art",
        "scenario_spec": {"args": {"subject": "art"}},
        "adapter_spec": {"model": "lab/m", "method": "multiple_choice", "max_train_instances": 5},
    },
    "stats.json": [_stat("exact_match", 0.5), _stat("num_instances", 2)],
    "per_instance_stats.json": [
        {"instance_id": f"id{n}", "stats": [_stat("exact_match", n)]} for n in (0, 1)
    ],
    "scenario_state.json": {
        "request_states": [
            {
                "instance": {"id": f"id{n}", "input": {"text": f"Q{n}"}}
                | {"references": [{"output": {"text": "x"}, "tags": ["correct"]}]},
                "result": {"completions": [{"text": "yx"[n]}]},
            }
            for n in (0, 1)
        ]
    },
}
OPENCOMPASS = {
    "20240301_101500/summary/summary_20240301_101500.csv": [
        ["dataset", "version", "metric", "mode", "a", "b"],
        ["quiz", "0ed123", "accuracy", "gen", "50.00", "-"],
    ],
    "20240301_101500/results/a/quiz.json": {
        "accuracy": 50.0,
        "details": {str(n): {"pred": "AB"[n], "refr": "B", "is_correct": n == 1} for n in (0, 1)},
    },
    "20240301_101500/predictions/a/quiz.json": {str(n): {"origin_prompt": f"Q{n}"} for n in (0, 1)},
}
LIGHTEVAL = {
    f"results/lab/m/results_{STAMP}.json": {
        "config_general": {"model_name": "lab/m", "max_samples": None},
        "results": {"s|exam:art|5": {"acc": 0.5, "acc_stderr": 0.1}},
    },
    f"details/lab/m/{STAMP}/details_s_exam_art_5_{STAMP}.parquet": [
        {"doc": {"id": str(n), "query": f"Q{n}", "choices": ["x", "y"], "gold_index": n}}
        | {"metric": {"acc": 1 - n}, "model_response": {"logprobs": [-1.0, -2.0]}}
        for n in (0, 1)
    ],
}
EVERY_EVAL_EVER = {
    "a.json": {
        "model_info": {"id": "lab/m", "additional_details": {"params_billions": "7.5"}},
        "evaluation_results": [
            {"evaluation_name": "arc", "source_data": {"dataset_name": "arc"}}
            | {"metric_config": {"lower_is_better": False, "min_score": 0, "max_score": 1}}
            | {"score_details": {"score": 0.5}}
        ],
    },
    "a_samples.jsonl": [
        {"model_id": "lab/m", "evaluation_name": "arc", "sample_id": n, "evaluation": {"score": n}}
        | {"input": {"raw": f"Q{n}", "reference": ["4"]}}
        for n in (0, 1)
    ],
}

SAMPLES = {
    "wide-csv": {"scores.csv": SCORES},
    "markdown": {"scores.md": SCORES},
    "workbook": {"scores.xlsx": SCORES},
    "long-json": {"scores.json": LONG},
    "long-parquet": {"scores.parquet": LONG},
    "responses-jsonl": {"responses.jsonl": RESPONSES},
    "responses-parquet": {"responses.parquet": RESPONSES},
    "questions": {"questions.csv": QUESTIONS},
    "matrix": {"matrix.csv": MATRIX},
    "lm-eval": {
        f"m/results_{STAMP}.json": LM_EVAL_RESULTS,
        f"m/samples_exam_a_{STAMP}.jsonl": LM_EVAL_SAMPLES,
    },
    "lm-eval-write-out": {"m/piqa_write_out_info.json": WRITE_OUT},
    "inspect-json": {"log.json": INSPECT_HEADER | {"samples": INSPECT_SAMPLES}},
    "inspect-eval": {
        "log.eval": {"header.json": INSPECT_HEADER}
        | {f"samples/{s['id']}_epoch_1.json": s for s in INSPECT_SAMPLES}
    },
    "helm": HELM,
    "opencompass": OPENCOMPASS,
    "lighteval": LIGHTEVAL,
    "every-eval-ever": EVERY_EVAL_EVER,
}
