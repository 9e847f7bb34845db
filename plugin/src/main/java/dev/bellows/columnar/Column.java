package dev.bellows.columnar;

/**
 * One column in Arrow's layout. It does not own its memory.
 *
 * @param validity a set bit for each row that is not null; read only if {@code hasNulls}
 * @param offsets only for the variable layout
 */
public record Column(
    Layout layout, boolean hasNulls, Region validity, Region offsets, Region data) {
  public boolean isNull(int row) {
    return hasNulls && !validity.bit(row);
  }

  /** A value of a fixed layout, extended by its sign; of a decimal, the lower half. */
  public long bits(int row) {
    return switch (layout) {
      case BIT -> data.bit(row) ? 1 : 0;
      case BYTE -> data.byteAt(row);
      case SHORT -> data.shortAt(row);
      case INT -> data.intAt(row);
      case LONG -> data.longAt(row);
      case SMALL_DECIMAL, LARGE_DECIMAL -> data.longAt(2L * row);
      case VARIABLE -> throw new IllegalStateException("a variable column has no fixed bits");
    };
  }

  long upperBits(int row) {
    return data.longAt(2L * row + 1);
  }

  /** Where a variable value starts, relative to {@code data().base()}. */
  public long address(int row) {
    return data.address() + offsets.intAt(row);
  }

  public int length(int row) {
    return offsets.intAt(row + 1) - offsets.intAt(row);
  }
}
