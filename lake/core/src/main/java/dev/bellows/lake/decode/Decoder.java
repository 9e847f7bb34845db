package dev.bellows.lake.decode;

import org.apache.iceberg.types.Types;

/** Reads records of one format into rows of one type. Both methods throw {@link BadRecord}. */
interface Decoder {
  Row decode(byte[] bytes);

  /** The columns that the record needs, with the types of the decoder's own where those will do. */
  Types.StructType shapeOf(byte[] bytes);
}
