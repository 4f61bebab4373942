"""Lists the CpG islands in DNA: python examples/cpg_islands.py BA000025.fa.gz

In most of a genome a C is rarely followed by a G; in an island it often is. The model has an
island copy and a background copy of each base, so its transitions can tell them apart. It
learns them from a rough labelling, and then finds the islands' edges to the base.
"""

import sys

import numpy as np

from bestpath import hmm, observations

BASES = "ACGT"
C, G = BASES.index("C"), BASES.index("G")
WINDOW = 500


def composition(bases: np.ndarray) -> tuple[float, float]:
    """The share of G and C, and the CG pairs as a share of those expected by chance."""
    is_c, is_g = bases == C, bases == G
    expected = is_c.sum() * is_g.mean()
    return np.mean(is_c | is_g), np.sum(is_c[:-1] & is_g[1:]) / expected if expected else 0.0


def rough_states(bases: np.ndarray) -> np.ndarray:
    """States to learn from, by a rule on fixed windows. A missing base's state stays NaN."""
    states = bases.copy()
    for start in range(0, len(bases), WINDOW):
        share, ratio = composition(bases[start : start + WINDOW])
        if share > 0.6 and ratio > 0.75:
            states[start : start + WINDOW] += 4
    return states


def main(path: str) -> None:
    dna = observations.read(path, symbols=BASES)

    # States 0-3 are the background's bases and 4-7 the islands'. Only the chain is learned.
    model = hmm.CategoricalHMM(8, symbols=BASES, params="t", init_params="st")
    model.emissionprob_ = np.vstack([np.eye(4), np.eye(4)])
    model.fit(dna.values, dna.lengths, states=rough_states(dna.values[:, 0]))
    in_island = model.predict(dna.values, dna.lengths) >= 4
    records = np.split(dna.values[:, 0], np.cumsum(dna.lengths))

    print("#record\tstart\tend\tG+C\tCG observed/expected")
    for run in hmm.intervals(in_island, dna.lengths):
        if run.state and run.end - run.start >= 200:
            share, ratio = composition(records[run.sequence][run.start : run.end])
            print(f"{dna.names[run.sequence]}\t{run.start}\t{run.end}\t{share:.2f}\t{ratio:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
