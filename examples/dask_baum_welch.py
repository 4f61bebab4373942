"""Fit one HMM to sequences that are spread over a Dask cluster.

Only the model and its statistics travel; the shards stay on the workers.
"""

from dask.distributed import Client

from bestpath import hmm


def shard_statistics(shard, model):
    return model.statistics(shard)


def fit_on_shards(client, model, shards):
    """Baum-Welch from the parameters that `model` has. Each shard is a future of sequences."""
    for _ in range(model.n_iter):
        parts = client.map(shard_statistics, shards, model=model, pure=False)
        model.update(sum(client.gather(parts)))
        if model.monitor_.converged:
            break
    return model


def make_shard(seed):
    """Stands in for reading a file on a worker."""
    truth = hmm.GaussianHMM(2)
    truth.startprob_, truth.transmat_ = [0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]]
    truth.means_, truth.covars_ = [[0.0], [4.0]], [[1.0], [2.0]]
    return [truth.sample(200, random_state=10 * seed + index)[0] for index in range(10)]


if __name__ == "__main__":
    with Client() as client:
        shards = client.map(make_shard, range(4))
        start = hmm.GaussianHMM(2, random_state=0).initialize(shards[0].result())
        print(fit_on_shards(client, start, shards).means_)
