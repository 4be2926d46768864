"""Samples of the DataFrames in a namespace, as JSON data."""

import sys

MOST_TABLES = 12
MOST_CELLS = 20_000  # of one table


def samples(namespace: dict) -> list:
    pandas = sys.modules.get("pandas")
    frames = [
        (name, value)
        for name, value in list(namespace.items())
        if pandas and isinstance(value, pandas.DataFrame) and not name.startswith("_")
    ]
    return [_sample(name, frame) for name, frame in frames[-MOST_TABLES:]]


def _sample(name: str, frame) -> dict:  # type: ignore[no-untyped-def]
    step = 1 + len(frame) // max(20, MOST_CELLS // max(1, frame.shape[1]))
    rows = frame.iloc[::step, :1000]
    named = [(n, column) for n, column in rows.items() if isinstance(n, str)]
    levels = [(n, rows.index.get_level_values(i)) for i, n in enumerate(rows.index.names)]
    return {
        "name": name,
        "columns": [_column(*pair) for pair in named],
        "index": [
            _column(str(n or ""), level) for n, level in levels if n or level.dtype.kind != "i"
        ],
        "rows": len(frame),
        "complete": step == 1,
        "closed": len(named) == frame.shape[1],
    }


def _column(name: str, values) -> dict:  # type: ignore[no-untyped-def]
    cells = [
        None if empty else cell if type(cell) in (int, float, bool) else str(cell)[:200]
        for cell, empty in zip(values.tolist(), values.isna())
    ]
    return {"name": name, "cells": cells, "dates": values.dtype.kind == "M"}
