package dev.bellows.kernel.json;

import dev.bellows.columnar.ValueSink;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;

/** Lets a parser fill one of the engine's vectors. */
final class VectorSink implements ValueSink {
  private final CallbackVector vector;
  private final VectorSink[] parts;

  VectorSink(CallbackVector vector) {
    this.vector = vector;
    parts = new VectorSink[vector.type().parts().size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] =
          new VectorSink(
              vector.type() instanceof ValueType.Struct ? vector.field(i) : vector.elements());
    }
  }

  @SuppressWarnings("ReferenceEquality") // Each call has a vector of its own.
  boolean fills(CallbackVector other) {
    return vector == other;
  }

  @Override
  public void setNull(int row) {
    vector.setNull(row);
  }

  @Override
  public void setBits(int row, long bits) {
    vector.setBits(row, bits);
  }

  @Override
  public void setWide(int row, long lower, long upper) {
    vector.setBits(row, lower);
    vector.setUpperBits(row, upper);
  }

  @Override
  public void setBytes(int row, byte[] bytes, int from, int length) {
    vector.setBytes(row, bytes, from, length);
  }

  @Override
  public void setStruct(int row) {}

  @Override
  public int addElements(int row, int count) {
    return vector.addElements(row, count);
  }

  @Override
  public ValueSink part(int position) {
    return parts[position];
  }
}
