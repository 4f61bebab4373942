"""Segment and tag the "text" column of a Parquet corpus on Spark.

python examples/spark_corpus.py CORPUS.parquet OUTPUT_FOLDER
"""

import sys

import pyarrow as pa
from pyspark.sql import SparkSession

import bestpath as bp

SCHEMA = "text string, words array<string>, tags array<struct<word: string, tag: string>>"


def annotate_corpus(spark, source, target, segmenter, tagger):
    def annotate(batches):
        for batch in batches:
            # Spark already runs a task on each core.
            words = segmenter.cut_batch(batch["text"], threads=1)
            tags = tagger.tag_batch(words, threads=1)
            yield pa.record_batch({"text": batch["text"], "words": words, "tags": tags})

    spark.read.parquet(source).select("text").mapInArrow(annotate, SCHEMA).write.parquet(target)


if __name__ == "__main__":
    with SparkSession.builder.master("local[2]").getOrCreate() as spark:
        annotate_corpus(spark, *sys.argv[1:3], bp.Segmenter.bundled("zh"), bp.Tagger.bundled("zh"))
