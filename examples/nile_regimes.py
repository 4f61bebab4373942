"""Finds the regimes in a yearly series: python examples/nile_regimes.py nile.csv"""

import sys

from bestpath import hmm, observations


def main(path: str) -> None:
    years = observations.read(path, columns=["year"]).values[:, 0]
    flow = observations.read(path).values

    fits = [hmm.GaussianHMM(states, random_state=0).fit(flow) for states in (1, 2, 3)]
    model = min(fits, key=lambda fit: fit.bic(flow))
    print(f"BIC prefers {model.n_components} states; log-likelihood {model.score(flow):.2f}")

    for run in hmm.intervals(model.predict(flow)):
        mean, deviation = model.means_[run.state, 0], model.covars_[run.state, 0, 0] ** 0.5
        print(
            f"{years[run.start]:.0f}-{years[run.end - 1]:.0f}: mean {mean:.0f}, sd {deviation:.0f}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
