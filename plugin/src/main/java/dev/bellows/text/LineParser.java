package dev.bellows.text;

import dev.bellows.columnar.ValueSink;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/** Parses the lines of one split, in order. Each line goes to one method, or to both in turn. */
interface LineParser {
  /**
   * Sets one row of each column, if Spark would parse the line to just that row, with no error. If
   * it gives false, it may have set some of them, which the caller takes back.
   *
   * @param columns of the {@link Schemas#parsed} schema
   */
  boolean parse(byte[] line, int from, int to, ValueSink[] columns, int row);

  /** Spark's own rows for the line, of the {@link Schemas#required} schema, or Spark's error. */
  Iterator<InternalRow> parseWithSpark(byte[] line, int from, int to);
}
