package dev.bellows.text;

import dev.bellows.columnar.ColumnBuilder;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/** Parses the lines of one split, in order. Each line goes to one method, or to both in turn. */
interface LineParser {
  enum Verdict {
    /** Spark would parse the line to just this row, with no error. */
    ROW,
    /** Spark would drop the line by the scan's filters, with no error. */
    NO_ROW,
    DECLINED
  }

  /**
   * Sets one row of each column. Unless it gives {@link Verdict#ROW}, it may have set only some of
   * them, and the caller takes those back.
   *
   * @param columns of the {@link Schemas#parsed} schema
   */
  Verdict parse(byte[] line, int from, int to, ColumnBuilder[] columns, int row);

  /** Spark's own rows for the line, of the {@link Schemas#required} schema, or Spark's error. */
  Iterator<InternalRow> parseWithSpark(byte[] line, int from, int to);
}
