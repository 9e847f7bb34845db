package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.hadoop.CodecFactory;

/**
 * Looks through a chunk of INT96 timestamps, which have no usable bounds, for one that the engine
 * would misread. It takes the Julian day for unsigned and lets the result wrap, so that a time
 * 68,000 years ago comes out as today, and nothing in its result can tell.
 */
final class Int96Values {
  private static final int VALUE_BYTES = Long.BYTES + Integer.BYTES;
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long NANOS_PER_MICRO = 1000;
  private static final int EPOCH_DAY = 2_440_588;

  /** Leaves room for any count of nanoseconds. */
  private static final long LAST_DAY =
      EPOCH_DAY + (Long.MAX_VALUE - Long.MAX_VALUE / NANOS_PER_MICRO) / MICROS_PER_DAY;

  private final Leaf leaf;
  private final Chunk chunk;
  private final long earliest;
  private final CompressionCodecFactory codecs = new CodecFactory(new Configuration(false), 0);

  private Int96Values(Leaf leaf, Chunk chunk, long earliest) {
    this.leaf = leaf;
    this.chunk = chunk;
    this.earliest = earliest;
  }

  /** Throws if there is one, or one before {@code earliest}, which is in microseconds. */
  static void check(Path file, Leaf leaf, Chunk chunk, long earliest) throws IOException {
    Int96Values values = new Int96Values(leaf, chunk, earliest);
    try {
      Pages.forEach(
          file,
          chunk,
          Int96Values::holdsValues,
          (header, stored) -> values.check(values.plain(header, stored)));
    } finally {
      values.codecs.release();
    }
  }

  /** The other pages point into the dictionary. */
  private static boolean holdsValues(PageHeader page) {
    return page.isSetDictionary_page_header()
        || (page.isSetData_page_header()
            && page.getData_page_header().getEncoding() == Encoding.PLAIN)
        || (page.isSetData_page_header_v2()
            && page.getData_page_header_v2().getEncoding() == Encoding.PLAIN);
  }

  private void check(ByteBuffer values) {
    for (int at = values.position(); at <= values.limit() - VALUE_BYTES; at += VALUE_BYTES) {
      long day = values.getInt(at + Long.BYTES);
      if (day < 0 || day > LAST_DAY) {
        throw new UnsupportedPlanException("INT96 timestamps before 4713 BC or after year 290000");
      }
      if ((day - EPOCH_DAY) * MICROS_PER_DAY + values.getLong(at) / NANOS_PER_MICRO < earliest) {
        throw new UnsupportedPlanException("timestamps in the legacy calendar");
      }
    }
  }

  private ByteBuffer plain(PageHeader header, byte[] stored) throws IOException {
    int size = header.getUncompressed_page_size();
    if (header.isSetData_page_header_v2()) {
      DataPageHeaderV2 page = header.getData_page_header_v2();
      int levels =
          page.getRepetition_levels_byte_length() + page.getDefinition_levels_byte_length();
      BytesInput values = BytesInput.from(stored, levels, stored.length - levels);
      return page.isIs_compressed() && size > levels
          ? decompress(values, size - levels)
          : littleEndian(values);
    }
    ByteBuffer bytes = decompress(BytesInput.from(stored), size);
    if (header.isSetData_page_header()) {
      DataPageHeader page = header.getData_page_header();
      int count = page.getNum_values();
      skipLevels(
          bytes, page.getRepetition_level_encoding(), leaf.column().getMaxRepetitionLevel(), count);
      skipLevels(
          bytes, page.getDefinition_level_encoding(), leaf.column().getMaxDefinitionLevel(), count);
    }
    return bytes;
  }

  private static void skipLevels(ByteBuffer page, Encoding encoding, int maxLevel, int count) {
    if (maxLevel > 0) {
      int length =
          encoding == Encoding.RLE
              ? page.getInt()
              : BytesUtils.paddedByteCountFromBits(count * BytesUtils.getWidthFromMaxInt(maxLevel));
      page.position(page.position() + length);
    }
  }

  private ByteBuffer decompress(BytesInput stored, int size) throws IOException {
    return littleEndian(codecs.getDecompressor(chunk.parsed().getCodec()).decompress(stored, size));
  }

  @SuppressWarnings("deprecation") // What replaces it is not in the Parquet of Spark 3.5.
  private static ByteBuffer littleEndian(BytesInput bytes) throws IOException {
    return bytes.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
