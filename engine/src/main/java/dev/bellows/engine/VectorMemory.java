package dev.bellows.engine;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The memory of a flat vector in DuckDB's layout. */
interface VectorMemory {
  ByteBuffer data(long bytes);

  /** Null if no row is. */
  @Nullable ByteBuffer validity(int rows);

  ByteBuffer writableValidity(int rows);

  VectorMemory field(int position);

  /** Those of all lists in this vector. */
  VectorMemory elements();

  int elementCount();

  /** The elements' memory may move. */
  void setElementCount(int count);

  /** The address of room for long strings, which lives as long as the vector. */
  long allocate(int bytes);
}
