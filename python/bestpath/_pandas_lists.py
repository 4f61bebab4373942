"""A pandas column of Arrow lists that can be read back from Parquet or Feather.

pyarrow records `str(dtype)` in the file, and pandas raises on reading the name of its own Arrow
list type there. Recorded as "object", the column reads back anywhere, with or without bestpath.
"""

from __future__ import annotations

import sys
from functools import cache
from typing import Any

import pandas as pd  # type: ignore[import-untyped]


class ListDtype(pd.ArrowDtype):  # type: ignore[misc]
    def __str__(self) -> str:
        return "object"

    def __eq__(self, other: object) -> bool:
        return bool(_plain(self) == _plain(other))

    def __hash__(self) -> int:
        return hash(_plain(self))

    @classmethod
    def construct_array_type(cls) -> type[ListArray]:
        return ListArray


class ListArray(pd.arrays.ArrowExtensionArray):  # type: ignore[misc]
    @property
    def dtype(self) -> Any:
        if "dask.dataframe.extensions" in sys.modules:
            _register_with_dask()
        # pandas reuses an array's class for what it derives from it, such as the exploded words.
        dtype = super().dtype
        return ListDtype(dtype.pyarrow_dtype) if dtype.type is list else dtype


@cache
def _register_with_dask() -> None:
    """Dask looks a dtype up by its exact class, and may be imported after a column was made."""
    samples = sys.modules["dask.dataframe.extensions"].make_array_nonempty
    samples.register(ListDtype, lambda dtype: pd.array([None, None], dtype))


def _plain(dtype: Any) -> Any:
    return pd.ArrowDtype(dtype.pyarrow_dtype) if isinstance(dtype, ListDtype) else dtype
