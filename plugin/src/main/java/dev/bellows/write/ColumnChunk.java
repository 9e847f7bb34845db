package dev.bellows.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.DateTimeConstants;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Gathers the values of one stored column in one row group, and encodes them a page at a time. */
final class ColumnChunk {
  @SuppressWarnings("deprecation") // Its name in version 1 of the format, which Spark writes.
  private static final Encoding BY_DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private static final long BASE = Platform.BYTE_ARRAY_OFFSET;
  private static final int INT96_BYTES = 12;
  private static final long NANOS_PER_MICRO = 1000;

  private final ColumnDescriptor column;
  private final int presentLevel;
  private final PageWriter pages;
  private final FileLayout layout;
  private final Dictionary dictionary;
  private final Levels repetitions;
  private final Levels definitions;
  private final Slices values = new Slices();
  private Statistics<?> statistics;
  private int entries;
  private int rows;

  ColumnChunk(ColumnDescriptor column, PageWriter pages, FileLayout layout) {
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

  PrimitiveType type() {
    return column.getPrimitiveType();
  }

  /** For a null or an empty list, here or at a level above. */
  void addNothing(int repetition, int definition) {
    start(repetition, definition);
    statistics.incrementNumNulls();
  }

  void addBoolean(int repetition, boolean value) {
    addBits(repetition, 1, value ? 1 : 0);
    statistics.updateStats(value);
  }

  void addInt(int repetition, int value) {
    addBits(repetition, Integer.BYTES, value);
    statistics.updateStats(value);
  }

  void addLong(int repetition, long value) {
    addBits(repetition, Long.BYTES, value);
    statistics.updateStats(value);
  }

  void addFloat(int repetition, float value) {
    addBits(repetition, Float.BYTES, Float.floatToIntBits(value));
    statistics.updateStats(value);
  }

  void addDouble(int repetition, double value) {
    addBits(repetition, Double.BYTES, Double.doubleToLongBits(value));
    statistics.updateStats(value);
  }

  void addBytes(int repetition, UTF8String value) {
    int at =
        addBits(repetition, Integer.BYTES + value.numBytes(), value.numBytes()) + Integer.BYTES;
    value.writeToMemory(values.array(), BASE + at);
    statistics.updateStats(Binary.fromReusedByteArray(values.array(), at, value.numBytes()));
  }

  /** The nanoseconds of the day, and then the Julian day. */
  void addInt96(int repetition, long micros) {
    long julian =
        micros + (long) DateTimeUtils.JULIAN_DAY_OF_EPOCH() * DateTimeConstants.MICROS_PER_DAY;
    int at =
        addBits(
            repetition, INT96_BYTES, julian % DateTimeConstants.MICROS_PER_DAY * NANOS_PER_MICRO);
    Platform.putInt(
        values.array(), BASE + at + Long.BYTES, (int) (julian / DateTimeConstants.MICROS_PER_DAY));
    statistics.updateStats(Binary.fromReusedByteArray(values.array(), at, INT96_BYTES));
  }

  /** In two's complement, at the column's fixed length. */
  void addWide(int repetition, BigInteger unscaled) {
    byte[] digits = unscaled.toByteArray();
    int length = type().getTypeLength();
    int at = addBits(repetition, length, 0);
    Arrays.fill(values.array(), at, at + length - digits.length, (byte) (digits[0] >> 7));
    System.arraycopy(digits, 0, values.array(), at + length - digits.length, digits.length);
    statistics.updateStats(Binary.fromReusedByteArray(values.array(), at, length));
  }

  long bytes() {
    return pages.getMemSize() + values.size() + dictionary.entries().size();
  }

  void finish() throws IOException {
    writePage();
    Slices distinct = dictionary.entries();
    if (distinct.count() > 0) {
      pages.writeDictionaryPage(
          new DictionaryPage(distinct.toBytes(), distinct.count(), BY_DICTIONARY));
    }
  }

  private PrimitiveTypeName kind() {
    return type().getPrimitiveTypeName();
  }

  private int addBits(int repetition, int length, long firstWord) {
    start(repetition, presentLevel);
    int at = values.add(length);
    Platform.putLong(values.array(), BASE + at, firstWord);
    return at;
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
      return values.toBytes();
    }
    byte[] bits = new byte[(values.count() + 7) / Byte.SIZE];
    for (int i = 0; i < values.count(); i++) {
      bits[i / Byte.SIZE] |= (byte) (values.array()[i] << (i % Byte.SIZE));
    }
    return BytesInput.from(bits);
  }
}
