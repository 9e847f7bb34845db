package dev.bellows.columnar;

/** A column that a parser fills. Each row is set once, and the rows come in rising order. */
public interface ValueSink {
  /** Of a struct, this sets the fields too. */
  void setNull(int row);

  /**
   * A boolean as 0 or 1, an integer, the raw bits of a float or a double, days, microseconds, or
   * the unscaled value of a decimal of up to 18 digits.
   */
  void setBits(int row, long bits);

  /** The unscaled value of a decimal of over 18 digits. */
  void setWide(int row, long lower, long upper);

  /** Copies the bytes. Text is valid UTF-8. */
  void setBytes(int row, byte[] bytes, int from, int length);

  /** A struct that is not null. The same row of each {@link #part} is set next. */
  void setStruct(int row);

  /**
   * A list or a map that is not null. Tells the row of its first element in part 0, which for a map
   * is a struct of a key and a value.
   */
  int addElements(int row, int count);

  ValueSink part(int position);
}
