package dev.bellows.text;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import scala.Option;

/** A format with a record to a line, with the options and the columns of one scan. */
interface TextFormat extends Serializable {
  Schemas schemas();

  /** Empty for LF, CR and CRLF alike. */
  Option<byte[]> lineSeparator();

  /** What Spark's parser drops rows by. Each filter is of the {@link Schemas#parsed} schema. */
  StructFilters filters(List<Filter> pushed);

  /** Takes any header from the lines. */
  LineParser open(PartitionedFile file, Lines lines, RowFilter filter);
}
