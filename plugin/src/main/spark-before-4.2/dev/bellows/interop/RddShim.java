package dev.bellows.interop;

import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;
import scala.Function3;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** What differs between versions of Spark in RDDs and their partitions. */
public final class RddShim {
  private RddShim() {}

  public static List<InputPartition> inputs(DataSourceRDDPartition task) {
    return Scala.list(task.inputPartitions());
  }

  public static <T, U> RDD<U> mapPartitions(
      RDD<T> input,
      Function3<TaskContext, Object, Iterator<T>, Iterator<U>> function,
      ClassTag<U> tag) {
    return new MapPartitionsRDD<>(
        input, function, false, false, false, tag, input.elementClassTag());
  }
}
