package dev.bellows.interop;

import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Product2;

/** Makes a shuffle of opaque rows, with the arguments that this version of Spark takes. */
public final class ShuffleDependencies {
  private ShuffleDependencies() {}

  /** With a checksum, Spark finds out if a task gives other rows when it is run again. */
  public static ShuffleDependency<Object, InternalRow, InternalRow> of(
      RDD<Product2<Object, InternalRow>> records,
      Partitioner partitioner,
      ShuffleWriteProcessor writer,
      Optional<ToLongFunction<UnsafeRow>> checksum) {
    SQLConf conf = SQLConf.get();
    return new ShuffleDependency<>(
        records,
        partitioner,
        new UnsafeRowSerializer(0, null),
        Option.empty(),
        Option.empty(),
        false,
        writer,
        AdditiveChecksum.of(partitioner.numPartitions(), checksum, conf),
        checksum.isPresent() && conf.shuffleChecksumMismatchFullRetryEnabled(),
        checksum.isPresent() && conf.shuffleChecksumMismatchQueryLevelRollbackEnabled(),
        Scala.tag(Object.class),
        Scala.tag(InternalRow.class),
        Scala.tag(InternalRow.class));
  }
}
