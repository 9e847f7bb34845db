package dev.bellows.text;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.execution.datasources.HadoopFileLinesReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.Option;

/** The lines of any file, from Spark's own reader: compressed, or with a separator of its own. */
final class HadoopLines extends Lines {
  private final HadoopFileLinesReader reader;

  HadoopLines(PartitionedFile file, Option<byte[]> separator, Configuration hadoop) {
    reader = new HadoopFileLinesReader(file, separator, hadoop);
  }

  @Override
  boolean read() {
    if (!reader.hasNext()) {
      return false;
    }
    Text line = reader.next();
    bytes = line.getBytes();
    to = line.getLength();
    return true;
  }

  @Override
  void closeFile() {
    reader.close();
  }
}
