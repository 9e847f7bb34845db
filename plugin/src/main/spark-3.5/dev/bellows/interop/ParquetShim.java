package dev.bellows.interop;

import org.apache.parquet.format.ColumnMetaData;

/** What differs between versions of Spark in Parquet's types and footers. */
public final class ParquetShim {
  private ParquetShim() {}

  /** Whether Spark reads a Parquet column as a wider type than it has. */
  public static boolean widensParquet() {
    return false;
  }

  /**
   * The bytes of a chunk's text once it is decoded, or 0 if its writer or this Parquet does not
   * tell.
   */
  public static long decodedTextBytes(ColumnMetaData chunk) {
    return 0;
  }
}
