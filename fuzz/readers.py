"""Any bytes through the readers that are written in Python, which `cargo fuzz` cannot see into.

Each may refuse with a `ValueError`; anything else is a finding. Takes libFuzzer's options.
"""

import contextlib
import struct
import sys
import tempfile
import zlib
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bestpath"]):
    from bestpath import corpus, hmm, observations

FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name, "input")


def use_hmm(path):
    model = hmm.load(path)
    sample, _ = model.sample(5, random_state=0)
    model.decode(sample)
    model.score_samples(sample)


TEXT_READERS = [
    lambda path: [str(sentence) for sentence in corpus.read_conllu(path)],
    lambda path: list(corpus.read_tagged(path, "upos+feats")),
    lambda path: list(corpus.read_segmented(path)),
    corpus.read_dictionary,
    observations.read,
    lambda path: observations.read(path, format="csv", symbols="ACGT"),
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
