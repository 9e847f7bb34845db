package dev.bellows.engine;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** A vector that the garbage collector frees. */
final class JvmVectorMemory implements VectorMemory {
  private final Map<Integer, VectorMemory> parts = new HashMap<>();
  private final List<ByteBuffer> blocks = new ArrayList<>();
  private ByteBuffer data = ByteBuffer.allocate(0);
  private @Nullable ByteBuffer validity;
  private int elementCount;

  @Override
  public ByteBuffer data(long bytes) {
    if (bytes > data.capacity()) {
      data = ByteBuffer.allocateDirect(Math.toIntExact(bytes)).put(0, data, 0, data.capacity());
    }
    return data;
  }

  @Override
  public @Nullable ByteBuffer validity(int rows) {
    return validity == null ? null : writableValidity(rows);
  }

  @Override
  public ByteBuffer writableValidity(int rows) {
    ByteBuffer wider = ByteBuffer.allocateDirect((rows + 7) / Byte.SIZE);
    for (int i = 0; i < wider.capacity(); i++) {
      wider.put(i, validity != null && i < validity.capacity() ? validity.get(i) : -1);
    }
    validity = wider;
    return wider;
  }

  @Override
  public VectorMemory field(int position) {
    return parts.computeIfAbsent(position, key -> new JvmVectorMemory());
  }

  @Override
  public VectorMemory elements() {
    return field(0);
  }

  @Override
  public int elementCount() {
    return elementCount;
  }

  @Override
  public void setElementCount(int count) {
    elementCount = count;
  }

  @Override
  public long allocate(int bytes) {
    ByteBuffer block = ByteBuffer.allocateDirect(bytes);
    blocks.add(block);
    return MemoryUtil.getByteBufferAddress(block);
  }
}
