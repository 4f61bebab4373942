"""Readers and writers of corpora and dictionaries."""

from ._conllu import Sentence, column_for, read_conllu, write_conllu
from ._tagged import read_tagged

__all__ = [
    "Sentence",
    "column_for",
    "read_conllu",
    "read_tagged",
    "write_conllu",
]
