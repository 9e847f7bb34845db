package dev.bellows.pages;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Gathers the values of one stored column in one row group, and encodes them a page at a time. */
public final class ColumnChunk {
  @SuppressWarnings("deprecation") // Its name in version 1 of the format, which Spark writes.
  private static final Encoding BY_DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private static final int INT96_BYTES = 12;

  private final ColumnDescriptor column;
  private final int presentLevel;
  private final PageWriter pages;
  private final PageLayout layout;
  private final Dictionary dictionary;
  private final Levels repetitions;
  private final Levels definitions;
  private final PlainValues values = new PlainValues();
  private Statistics<?> statistics;
  private int entries;
  private int rows;

  ColumnChunk(ColumnDescriptor column, PageWriter pages, PageLayout layout) {
    this.column = column;
    this.pages = pages;
    this.layout = layout;
    presentLevel = column.getMaxDefinitionLevel();
    boolean mayUseDictionary =
        kind() != PrimitiveTypeName.BOOLEAN && kind() != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    dictionary = new Dictionary(mayUseDictionary ? layout.dictionaryBytes() : 0);
    repetitions = new Levels(column.getMaxRepetitionLevel());
    definitions = new Levels(presentLevel);
    statistics = Statistics.createStats(column.getPrimitiveType());
  }

  public PrimitiveType type() {
    return column.getPrimitiveType();
  }

  /** For a null or an empty list, here or at a level above. */
  public void addNothing(int repetition, int definition) {
    start(repetition, definition);
    statistics.incrementNumNulls();
  }

  public void addBoolean(int repetition, boolean value) {
    addBits(repetition, 1, value ? 1 : 0);
    statistics.updateStats(value);
  }

  public void addInt(int repetition, int value) {
    addBits(repetition, Integer.BYTES, value);
    statistics.updateStats(value);
  }

  public void addLong(int repetition, long value) {
    addBits(repetition, Long.BYTES, value);
    statistics.updateStats(value);
  }

  public void addFloat(int repetition, float value) {
    addBits(repetition, Float.BYTES, Float.floatToIntBits(value));
    statistics.updateStats(value);
  }

  public void addDouble(int repetition, double value) {
    addBits(repetition, Double.BYTES, Double.doubleToLongBits(value));
    statistics.updateStats(value);
  }

  /** Gives the place in {@link #buffer} that the caller must fill with so many bytes. */
  public int addBytes(int repetition, int length) {
    start(repetition, presentLevel);
    return values.addText(length);
  }

  public byte[] buffer() {
    return values.array();
  }

  public void addInt96(int repetition, long nanosOfDay, int julianDay) {
    int at = addBits(repetition, INT96_BYTES, nanosOfDay);
    ByteBuffer.wrap(values.array())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(at + Long.BYTES, julianDay);
  }

  /** Fewer bytes than the column's fixed length are a number in two's complement. */
  public void addFixed(int repetition, byte[] digits) {
    int length = type().getTypeLength();
    int at = addBits(repetition, length, 0);
    Arrays.fill(values.array(), at, at + length - digits.length, (byte) (digits[0] >> 7));
    System.arraycopy(digits, 0, values.array(), at + length - digits.length, digits.length);
  }

  long bytes() {
    return pages.getMemSize()
        + values.size()
        + definitions.bytes()
        + repetitions.bytes()
        + dictionary.entries().size();
  }

  void finish() throws IOException {
    writePage();
    PlainValues distinct = dictionary.entries();
    if (distinct.count() > 0) {
      pages.writeDictionaryPage(
          new DictionaryPage(toBytes(distinct), distinct.count(), BY_DICTIONARY));
    }
  }

  private PrimitiveTypeName kind() {
    return type().getPrimitiveTypeName();
  }

  private int addBits(int repetition, int length, long firstWord) {
    start(repetition, presentLevel);
    return values.add(length, firstWord);
  }

  /** A page ends only where a row does. */
  private void start(int repetition, int definition) {
    if (repetition == 0) {
      if (rows >= layout.pageRows() || values.size() >= layout.pageBytes()) {
        writePage();
      }
      rows++;
    }
    repetitions.add(repetition);
    definitions.add(definition);
    entries++;
  }

  private void writePage() {
    ByteBounds.add(values, statistics);
    try {
      Optional<BytesInput> numbers = dictionary.encode(values);
      pages.writePage(
          BytesInput.concat(
              repetitions.toBytes(), definitions.toBytes(), numbers.orElseGet(this::plain)),
          entries,
          rows,
          statistics,
          repetitions.encoding(),
          definitions.encoding(),
          numbers.isPresent() ? BY_DICTIONARY : Encoding.PLAIN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    repetitions.clear();
    definitions.clear();
    values.keepFirst(0);
    statistics = Statistics.createStats(type());
    entries = 0;
    rows = 0;
  }

  private BytesInput plain() {
    if (kind() != PrimitiveTypeName.BOOLEAN) {
      return toBytes(values);
    }
    byte[] bits = new byte[(values.count() + 7) / Byte.SIZE];
    for (int i = 0; i < values.count(); i++) {
      bits[i / Byte.SIZE] |= (byte) (values.array()[i] << (i % Byte.SIZE));
    }
    return BytesInput.from(bits);
  }

  private static BytesInput toBytes(PlainValues values) {
    return BytesInput.from(values.array(), 0, values.size());
  }
}
