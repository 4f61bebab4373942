"""Data-frame columns: a result comes back in the library that the input came from."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Callable

    from ._core.pipeline import Chunk


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Column: TypeAlias = ArrowArray | ArrowStream


class Batch(NamedTuple):
    """One job in its two forms, and the type of the rows that it takes."""

    row_type: type[str] | type[list[str]]
    on_arrow: Callable[[Column], list[Chunk]]
    on_list: Callable[[Any], list[Any]]

    def apply(self, values: Any) -> Any:
        if _is(values, "pandas", "Series"):
            return self._apply_to_pandas(values)
        if _is(values, "polars", "Series"):
            return self._apply_to_polars(values)
        if _is(values, "polars", "Expr") or hasattr(type(values), "map_partitions"):
            raise TypeError(
                "expected a column, got a lazy one; call this from its map_batches (Polars) or "
                "map_partitions (Dask)"
            )
        if isinstance(values, Mapping) or hasattr(type(values), "columns"):
            raise TypeError("expected one column, got a whole table; pick one, as in frame['text']")
        if not (hasattr(values, "__arrow_c_array__") or hasattr(values, "__arrow_c_stream__")):
            return self.on_list(values)

        chunks = self.on_arrow(values)
        if _is(values, "pyarrow", "Array"):
            return import_module("pyarrow").array(chunks[0])
        if _is(values, "pyarrow", "ChunkedArray") or len(chunks) > 1:
            return _chunked(chunks)
        return chunks[0]

    def _apply_to_polars(self, series: Any) -> Any:
        polars = import_module("polars")
        # Polars exports its Null type in a form that Arrow's importer refuses.
        if series.dtype in (polars.Null, polars.List(polars.Null)):
            series = series.cast(
                polars.String if self.row_type is str else polars.List(polars.String)
            )
        chunks = [polars.Series(chunk) for chunk in self.on_arrow(series)]
        return polars.concat(chunks).alias(series.name)

    def _apply_to_pandas(self, series: Any) -> Any:
        pandas = import_module("pandas")
        if find_spec("pyarrow") and (column := _pandas_to_arrow(series)) is not None:
            from ._pandas_lists import ListArray

            found = _chunked(self.on_arrow(column))
            # The `explode` of pandas 2.2 silently leaves a large_list as it is.
            result = ListArray(found.cast(import_module("pyarrow").list_(found.type.value_type)))
            return pandas.Series(result, series.index, name=series.name)

        gaps = series.isna().tolist()
        filled = [self.row_type() if gap else row for gap, row in zip(gaps, series, strict=True)]
        found = [None if gap else row for gap, row in zip(gaps, self.on_list(filled), strict=True)]
        return pandas.Series(found, series.index, object, series.name)


def _pandas_to_arrow(series: Any) -> Any:
    """With 64-bit offsets, so that each part of a table gets one result type, whatever it holds."""
    pyarrow = import_module("pyarrow")
    try:
        column = pyarrow.array(series)
    except (pyarrow.ArrowException, UnicodeEncodeError, OverflowError):
        return None  # Mixed types or lone surrogates: the list form names the row, or copes.
    if column.null_count == len(column):
        return pyarrow.nulls(len(column))  # pandas takes a blank column for numbers.
    if pyarrow.types.is_string(column.type):
        return column.cast(pyarrow.large_string())
    if pyarrow.types.is_list(column.type):
        return column.cast(pyarrow.large_list(column.type.value_type))
    return column


def _chunked(chunks: list[Chunk]) -> Any:
    pyarrow = import_module("pyarrow")
    return pyarrow.chunked_array([pyarrow.array(chunk) for chunk in chunks])


def _is(value: object, library: str, name: str) -> bool:
    """`isinstance`, without importing a library that the user has not."""
    return isinstance(value, getattr(sys.modules.get(library), name, ()))
