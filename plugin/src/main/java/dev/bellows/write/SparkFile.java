package dev.bellows.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.codec.CodecConfig;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.StructType;

/** A file with the schema and metadata that Spark's own writer gives it. */
final class SparkFile extends OutputWriter {
  private final String path;
  private final CodecFactory codecs;
  private final ParquetFile file;
  private boolean failed;

  SparkFile(String path, StructType rowType, TaskAttemptContext task) throws IOException {
    this.path = path;
    Configuration conf = task.getConfiguration();
    WriteSupport.WriteContext header = new ParquetWriteSupport().init(conf);
    FileLayout layout = FileLayout.of(conf);
    codecs = new CodecFactory(conf, layout.pages().pageBytes());
    file =
        new ParquetFile(
            HadoopOutputFile.fromPath(new Path(path), conf),
            new ParquetFile.Format(
                rowType,
                header.getSchema(),
                header.getExtraMetaData(),
                Calendars.ofSession(),
                layout,
                codecs,
                CodecConfig.from(task).getCodec()));
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public void write(InternalRow row) {
    failed = true;
    file.write(row);
    failed = false;
  }

  /** Spark closes the file of a failed task too, before it deletes it. */
  @Override
  public void close() {
    try {
      if (failed) {
        file.abandon();
      } else {
        file.finish();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      codecs.release();
    }
  }
}
