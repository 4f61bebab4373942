"""Segment and tag the "text" column of a Parquet corpus on Spark.

python examples/spark_corpus.py CORPUS.parquet OUTPUT_FOLDER
"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

import bestpath as bp

NEW_COLUMNS = "words array<string>, tags array<struct<word: string, tag: string>>"


def annotate_corpus(spark, source, target, segmenter, tagger):
    def annotate(batches):
        for batch in batches:
            # Spark already runs a task on each core.
            words = segmenter.cut_batch(batch["text"], threads=1)
            tags = tagger.tag_batch(words, threads=1)
            yield batch.append_column("words", words).append_column("tags", tags)

    corpus = spark.read.parquet(source)
    schema = StructType([*corpus.schema, *StructType.fromDDL(NEW_COLUMNS)])
    corpus.mapInArrow(annotate, schema).write.parquet(target)


if __name__ == "__main__":
    with SparkSession.builder.master("local[2]").getOrCreate() as spark:
        annotate_corpus(spark, *sys.argv[1:3], bp.Segmenter.bundled("zh"), bp.Tagger.bundled("zh"))
