package dev.bellows.write;

import dev.bellows.interop.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/**
 * Gives Spark's write a faster encoder of Parquet. Folders, file names, statistics and the commit
 * stay Spark's.
 */
public final class ParquetWrites {
  private ParquetWrites() {}

  /** Why Spark's own encoder must do this write, if it must. */
  public static Optional<String> obstacle(WriteFilesExec write) {
    SQLConf conf = write.conf();
    if (write.fileFormat().getClass() != ParquetFileFormat.class) {
      return Optional.of("Bellows does not write the format " + write.fileFormat());
    }
    if (conf.writeLegacyParquetFormat()) {
      return Optional.of("Bellows does not write the legacy format");
    }

    Stream<String> types =
        Scala.list(write.child().output()).stream()
            .map(Attribute::dataType)
            .filter(type -> !Shredder.supports(type))
            .map(type -> "the type " + type.simpleString());
    Stream<String> options =
        StreamSupport.stream(
                write
                    .session()
                    .sessionState()
                    .newHadoopConfWithOptions(write.options())
                    .spliterator(),
                false)
            .map(Map.Entry::getKey)
            .filter(FileLayout::ignores)
            .map(key -> "with the option " + key);
    return Stream.concat(types, options).findFirst().map(what -> "Bellows does not write " + what);
  }

  public static SparkPlan withOurEncoder(SparkPlan plan) {
    WriteFilesExec write = (WriteFilesExec) plan;
    return new BellowsWriteFilesExec(write, write.child());
  }

  public static RDD<WriterCommitMessage> execute(WriteFilesExec write, WriteFilesSpec spec) {
    WriteJobDescription job = spec.description();
    WriteJobDescription faster =
        new WriteJobDescription(
            job.uuid(),
            job.serializableHadoopConf(),
            new Factory(job.outputWriterFactory()),
            job.allColumns(),
            job.dataColumns(),
            job.partitionColumns(),
            job.bucketSpec(),
            job.path(),
            job.customPartitionLocations(),
            job.maxRecordsPerFile(),
            job.timeZoneId(),
            job.statsTrackers());
    return write.executeWrite(
        new WriteFilesSpec(faster, spec.committer(), spec.concurrentOutputWriterSpecFunc()));
  }

  private static final class Factory extends OutputWriterFactory {
    private static final long serialVersionUID = 1L;
    private final OutputWriterFactory sparks;

    Factory(OutputWriterFactory sparks) {
      this.sparks = sparks;
    }

    @Override
    public String getFileExtension(TaskAttemptContext task) {
      return sparks.getFileExtension(task);
    }

    @Override
    public OutputWriter newInstance(String path, StructType rowType, TaskAttemptContext task) {
      try {
        return new SparkFile(path, rowType, task);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
