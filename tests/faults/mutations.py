"""Write a sample's files, with one of them spoiled in its values or in its bytes."""

import copy
import csv
import io
import json
import math
import zipfile
from pathlib import Path

import polars as pl
import xlsxwriter

ODD = [
    *(None, True, 0, -1, 2, 0.5, 2**31, 2**63, -(10**30), 10**400, 1e308, math.inf, math.nan),
    *("", " ", "x", "0", "-1", "1e999", "9" * 30, "²", "\ud800", "\0", "名", "a,b", "%", "(", "|"),
    *("model", "score", "item_id", "^.*$", "*", "row"),
    *([], {}, [None], [[]], ["a", 1], [1, 2], {"a": None}, {"": {}}, [{"a": 1}]),
]


def write_sample(files, folder, chance=None):
    """With `chance`, a random.Random, one file is spoiled."""
    victim = chance and chance.choice(list(files))
    for name, content in files.items():
        suffix, encoded = Path(name).suffix, None
        while name == victim and not encoded:
            if chance.random() < (0.7 if suffix in (".parquet", ".xlsx") else 0.2):
                encoded = _spoil_bytes(encode(content, suffix), chance)
                break
            try:
                encoded = encode(_spoil_values(content, chance), suffix)
            except (TypeError, ValueError, AttributeError, LookupError, OverflowError):
                continue  # This container cannot hold that value.
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encode(content, suffix) if encoded is None else encoded)


def encode(content, suffix):
    binary, text = io.BytesIO(), io.StringIO()
    if suffix == ".parquet":
        import pyarrow as pa

        try:
            table = pa.Table.from_pylist(content)
            pl.from_arrow(table).write_parquet(binary, compression="uncompressed")
        except (pa.ArrowException, pl.exceptions.PolarsError) as error:
            raise ValueError from error
    elif suffix == ".xlsx":
        with xlsxwriter.Workbook(binary, {"in_memory": True}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(content):
                sheet.write_row(number, 0, row)
    elif suffix == ".eval":
        with zipfile.ZipFile(binary, "w") as archive:
            for name, member in content.items():
                archive.writestr(zipfile.ZipInfo(name), json.dumps(member), zipfile.ZIP_DEFLATED)
    elif suffix == ".csv":
        csv.writer(text).writerows([list(row) for row in content])
    elif suffix == ".md":
        rows = [content[0], ["---"] * len(content[0]), *content[1:]]
        text.writelines(f"| {' | '.join(map(str, row))} |\n" for row in rows)
    else:
        documents = content if suffix == ".jsonl" else [content]
        text.writelines(json.dumps(document) + "\n" for document in documents)
    return binary.getvalue() + text.getvalue().encode()


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _spoil_values(content, chance):
    content = copy.deepcopy(content)
    for _ in range(chance.choice([1, 1, 2, 3])):
        places = list(_places(content))
        holder, key = chance.choice(places)
        odd, action = chance.choice(ODD), chance.random()
        if action < 0.15:
            del holder[key]
        elif action < 0.25 and isinstance(holder, dict):
            holder[str(odd)] = holder.pop(key)
        elif action < 0.25:
            holder.append(copy.deepcopy(holder[key]))
        elif action < 0.4:  # the same field of every record
            for other in (other for other, name in places if name == key):
                other[key] = copy.deepcopy(odd)
        else:
            holder[key] = copy.deepcopy(odd)
    return content


def _spoil_bytes(content, chance):
    start = chance.randrange(len(content))
    end = start + chance.choice([1, 1, 1, 4, 40])
    length = len(content[start:end])
    middle = chance.choice(
        [chance.randbytes(length)] * 3 + [bytes(length), b"\xff" * length, b"", b'"', b"\n"]
    )
    return content[:start] + (b"" if chance.random() < 0.1 else middle + content[end:])
