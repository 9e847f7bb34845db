package dev.bellows.lake.decode;

import org.apache.iceberg.types.Types;

/** Reads the records of one schema into the rows of one table. */
interface Decoder {
  /** A schema of records, in any format. */
  interface Source {
    Decoder decoder(StructColumn table, Misfits misfits, int maxDepth);
  }

  /**
   * What a schema says of the columns.
   *
   * @param isComplete false if a record may have other fields too, whose types must be inferred
   */
  record Shape(Types.StructType columns, boolean isComplete) {}

  /**
   * Reports what does not fit to the misfits that it was made with.
   *
   * @param start the bytes before this are the registry's
   * @throws BadRecord if they cannot be parsed, or are past a limit
   */
  Row decode(byte[] bytes, int start);

  /** What the schema of the last record says of its columns. */
  Shape lastShape();
}
