"""Runs each kind of Python function, and a helper, with and without Bellows: functions.py TABLE_FOLDER."""

import sys

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.sql("SELECT id, id % 7 AS k, nullif('é' || id % 5, 'é0') AS s, array(id, 1) AS a FROM range(0, 999, 1, 2)").write.parquet(sys.argv[1])
rows = spark.read.parquet(sys.argv[1]).where("id % 10 > 0")


@F.udf("string")
def label(text, numbers):
    return f"{text}:{sum(numbers) % 3}"


@F.pandas_udf("long")
def doubled(values: pd.Series) -> pd.Series:
    return values * 2


@F.pandas_udf("double")
def middle(values: pd.Series) -> float:
    return values.median()


def largest(group: pd.DataFrame) -> pd.DataFrame:
    return group.nlargest(2, "id")


def without_duplicates():
    nested = rows.select(F.struct("k", "s").alias("b"), F.create_map(F.lit(1), F.col("id") % 2).alias("m"))
    kept = DataFrame(spark._jvm.dev.bellows.Bellows.dropDuplicates(nested._jdf, ["b.k", "m.1"]), spark)
    assert kept.columns == ["b", "m"] and kept.count() == 14
    return kept.select("b.k", "m")


def with_an_accumulator():
    calls = spark.sparkContext.accumulator(0)

    def counted(number):
        calls.add(1)
        return number % 3, number

    source = spark.createDataFrame(spark.sparkContext.parallelize(range(90), 2).map(counted), "k long, n long")
    lists = source.groupBy("k").agg(F.size(F.collect_list("n")))
    assert len(lists.collect()) == 3 and calls.value == 90, calls.value
    return lists


QUERIES = {
    "accumulator": with_an_accumulator,
    "dropDuplicates": without_duplicates,
    "udf": lambda: rows.groupBy(label("s", "a")).count(),
    "pandas_udf": lambda: rows.groupBy("s").agg(F.sum("id").alias("total")).select("s", doubled("total")),
    "grouped pandas_udf": lambda: rows.groupBy("k").agg(middle("id")),
    "applyInPandas": lambda: rows.groupBy("k").applyInPandas(largest, rows.schema),
}


def answer(query, enabled):
    spark.conf.set("spark.bellows.enabled", enabled)
    result = query()
    return sorted(map(str, result.collect())), result._jdf.queryExecution().executedPlan().toString()


for name, query in QUERIES.items():
    expected, _ = answer(query, False)
    for fuse in ("auto", "never"):
        spark.conf.set("spark.bellows.fuse", fuse)
        actual, plan = answer(query, True)
        assert expected and actual == expected, (name, fuse, actual, expected)
        assert "BellowsF" in plan, plan
        print("same answer:", name, fuse)
