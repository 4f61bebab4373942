"""A textbook bigram tagger as plain arrays of scores, for the decoding benchmarks."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from bestpath.corpus import read_tagged

Sentence = list[tuple[str, str]]

EPSILON = 1e-8
PSEUDOCOUNT = 0.1


def read(data: Path, pattern: str, column: str) -> list[Sentence]:
    files = sorted(data.glob(f"ud/{pattern}.conllu.gz"))
    return [sentence for file in files for sentence in read_tagged(file, column)]


class BigramHMM:
    """Transitions with a small pseudocount, and emissions by relative frequency."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.tags = sorted({tag for sentence in sentences for _, tag in sentence})
        states = {tag: state for state, tag in enumerate(self.tags)}
        edge = len(states)
        moves = np.zeros((edge + 1, edge + 1))
        self.lexicon: dict[str, Counter[int]] = defaultdict(Counter)
        self.totals = np.zeros(edge)
        for sentence in sentences:
            path = [states[tag] for _, tag in sentence]
            np.add.at(moves, ([edge, *path], [*path, edge]), 1)
            np.add.at(self.totals, path, 1)
            for (word, _), state in zip(sentence, path, strict=True):
                self.lexicon[word][state] += 1
        self.counts = moves[:edge, :edge].copy()
        moves += PSEUDOCOUNT
        scores = np.log(moves / moves.sum(axis=1, keepdims=True))
        self.transitions = scores[:edge, :edge].copy()
        self.start, self.end = scores[edge, :edge].copy(), scores[:edge, edge].copy()

    def interpolated_transitions(self) -> np.ndarray:
        """Smoothed with the tags' own frequencies instead."""
        seen = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        return np.log(0.9 * seen + 0.1 * self.totals / self.totals.sum())

    def witten_bell_transitions(self) -> np.ndarray:
        """Interpolated with a weight for each row, so that hardly two unseen moves are alike."""
        followers = np.maximum((self.counts > 0).sum(axis=1, keepdims=True), 1)
        counts = self.counts + followers * self.totals / self.totals.sum()
        return np.log(counts / counts.sum(axis=1, keepdims=True))

    def emissions(self, sentence: Sentence, smoothed: bool) -> np.ndarray:
        """With `smoothed`, EPSILON is added to every probability. Without, a known word may take
        only the tags that it was seen with, and an unknown word may take any."""
        probabilities = np.zeros((len(sentence), len(self.tags)))
        for row, (word, _) in zip(probabilities, sentence, strict=True):
            for state, count in self.lexicon.get(word, {}).items():
                row[state] = count / self.totals[state]
            if smoothed or word not in self.lexicon:
                row += EPSILON
        with np.errstate(divide="ignore"):
            return np.log(probabilities)
