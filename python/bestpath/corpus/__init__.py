"""Readers and writers of corpora and dictionaries."""

from ._conllu import Sentence, column_for, read_conllu, write_conllu
from ._dictionary import read_dictionary
from ._segmented import read_segmented
from ._tagged import read_tagged

__all__ = [
    "Sentence",
    "column_for",
    "read_conllu",
    "read_dictionary",
    "read_segmented",
    "read_tagged",
    "write_conllu",
]
