package dev.bellows.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.duckdb.RawScalarFunction;
import org.jspecify.annotations.Nullable;

/** A vector that DuckDB owns. */
record EngineVectorMemory(RawScalarFunction.Vector vector) implements VectorMemory {
  /** By size, for the few sizes that blocks have. */
  private static final Map<Integer, byte[]> ZEROS = new ConcurrentHashMap<>();

  @Override
  public ByteBuffer data(long bytes) {
    return vector.data(bytes);
  }

  @Override
  public @Nullable ByteBuffer validity(int rows) {
    return vector.validity(rows);
  }

  @Override
  public ByteBuffer writableValidity(int rows) {
    return vector.writableValidity(rows);
  }

  @Override
  public VectorMemory field(int position) {
    return new EngineVectorMemory(vector.field(position));
  }

  @Override
  public VectorMemory elements() {
    return new EngineVectorMemory(vector.elements());
  }

  @Override
  public int elementCount() {
    return vector.elementCount();
  }

  @Override
  public void setElementCount(int count) {
    vector.setElementCount(count);
  }

  /** The C API allocates only for a row's string, so the first row lends its place for one. */
  @Override
  public long allocate(int bytes) {
    ByteBuffer first = vector.data(2 * Long.BYTES).order(ByteOrder.nativeOrder());
    long lower = first.getLong(0);
    long upper = first.getLong(Long.BYTES);
    boolean isBlock = bytes <= StringHeap.MAX_BLOCK_BYTES && Integer.bitCount(bytes) == 1;
    vector.setString(0, isBlock ? ZEROS.computeIfAbsent(bytes, byte[]::new) : new byte[bytes]);
    if (first.getInt(0) != bytes) {
      throw new IllegalStateException("no room for " + bytes + " bytes");
    }
    long address = first.getLong(Long.BYTES);
    first.putLong(0, lower).putLong(Long.BYTES, upper);
    return address;
  }
}
