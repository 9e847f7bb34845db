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
import org.apache.parquet.column.values.bloomfilter.BloomFilterWriteStore;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Gathers the values of one stored column in one row group, and encodes them a page at a time. */
public final class ColumnChunk {
  @SuppressWarnings("deprecation") // Its name in version 1 of the format, which Spark writes.
  private static final Encoding BY_DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private static final int INT96_BYTES = 12;

  private final ColumnDescriptor column;
  private final int presentLevel;
  private final PageWriter pages;
  private final ChunkLayout chunk;
  private final PageLayout layout;
  private final @Nullable BloomHashes hashes;
  private final Dictionary dictionary;
  private final Levels repetitions;
  private final Levels definitions;
  private final PlainValues values = new PlainValues();
  private Statistics<?> statistics;
  private int entries;
  private int rows;
  private long bytesWritten;

  ColumnChunk(ColumnDescriptor column, PageWriter pages, ChunkLayout chunk) {
    this.column = column;
    this.pages = pages;
    this.chunk = chunk;
    layout = chunk.pages();
    hashes =
        chunk.bloom() == null || kind() == PrimitiveTypeName.BOOLEAN
            ? null
            : new BloomHashes(chunk.bloom());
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

  /** For so many rows whose top-level column is null. */
  public void addNullRows(long count) {
    for (long left = count; left > 0; ) {
      addNothing(0, 0);
      int more = (int) Math.min(left - 1, layout.pageRows() - rows);
      repetitions.add(0, more);
      definitions.add(0, more);
      statistics.incrementNumNulls(more);
      entries += more;
      rows += more;
      left -= 1 + more;
    }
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

  /** On the heap. */
  long bytes() {
    return pages.getMemSize() + openBytes() + (hashes == null ? 0 : hashes.bytes());
  }

  long uncompressedBytes() {
    return bytesWritten + openBytes();
  }

  private long openBytes() {
    return values.size() + definitions.bytes() + repetitions.bytes() + dictionary.entries().size();
  }

  void finish(BloomFilterWriteStore filters) throws IOException {
    writePage();
    if (hashes != null) {
      filters.getBloomFilterWriter(column).writeBloomFilter(hashes.toFilter());
    }
    PlainValues distinct = dictionary.entries();
    if (distinct.count() > 0) {
      pages.writeDictionaryPage(
          new DictionaryPage(
              toBytes(distinct),
              distinct.count(),
              chunk.hasVersion2Pages() ? Encoding.PLAIN : BY_DICTIONARY));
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
    if (hashes != null) {
      hashes.add(values, kind() == PrimitiveTypeName.BINARY ? Integer.BYTES : 0);
    }
    Statistics<?> told =
        chunk.hasStatistics() ? statistics : Statistics.getBuilderForReading(type()).build();
    try {
      Optional<BytesInput> numbers = dictionary.encode(values);
      BytesInput data = numbers.orElseGet(this::plain);
      bytesWritten += data.size();
      if (chunk.hasVersion2Pages()) {
        pages.writePageV2(
            rows,
            entries - values.count(),
            entries,
            repetitions.toRuns(),
            definitions.toRuns(),
            numbers.isPresent() ? Encoding.RLE_DICTIONARY : Encoding.PLAIN,
            data,
            told);
      } else {
        pages.writePage(
            BytesInput.concat(repetitions.toBytes(), definitions.toBytes(), data),
            entries,
            rows,
            told,
            repetitions.encoding(),
            definitions.encoding(),
            numbers.isPresent() ? BY_DICTIONARY : Encoding.PLAIN);
      }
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
