"""Any bytes through the readers that are written in Python, which `cargo fuzz` cannot see into.

Each may refuse with a `ValueError`; anything else is a finding. Takes libFuzzer's options.
"""

import contextlib
import struct
import sys
import tempfile
import zlib
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bestpath"]):
    from bestpath import Segmenter, corpus, hmm, observations

FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name, "input")


def use_hmm(path):
    model = hmm.load(path)
    sample, _ = model.sample(5, random_state=0)
    model.decode(sample)
    model.score_samples(sample)


def use_dictionary(path, **options):
    Segmenter.from_counts(corpus.read_dictionary(path, **options)).cut("云杉协议")


def use_corpus(reader, path, **options):
    """The sentences are read only as they are asked for."""
    assert all(reader(path, **options))


def use_observations(path, **options):
    """Every row is a step."""
    found = observations.read(path, **options)
    assert sum(found.lengths) == len(found.values)
    assert found.separator is None or len(list(found.table_rows())) == len(found.values)


def in_every_format(reader, formats):
    return [partial(reader, format=format) for format in (None, *formats)]


TEXT_READERS = [
    *in_every_format(use_dictionary, corpus.DICTIONARY_FORMATS),
    *in_every_format(partial(use_corpus, corpus.read_tagged), corpus.TAGGED_FORMATS),
    *in_every_format(partial(use_corpus, corpus.read_segmented), corpus.SEGMENTED_FORMATS),
    *in_every_format(use_observations, observations.FORMATS),
    lambda path: [str(sentence) for sentence in corpus.read_conllu(path)],
    partial(use_corpus, corpus.read_tagged, column=3),
    partial(use_dictionary, like_jieba=True),
    partial(use_observations, symbols="ACGT"),
    partial(use_observations, numeric=True, state_column=1),
    use_hmm,
]


def sealed(file):
    """With the right length and checksum, so that the checks behind them are reached."""
    checked = struct.pack("<Q", len(file)) + file[24:]
    return file[:12] + struct.pack("<I", zlib.crc32(checked)) + checked


def try_input(data):
    is_model = data.startswith(b"BESTPATH")
    FILE.write_bytes(sealed(data) if is_model else data)
    for reader in [use_hmm] if is_model else TEXT_READERS:
        with contextlib.suppress(ValueError):
            reader(FILE)


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_input)
    atheris.Fuzz()
