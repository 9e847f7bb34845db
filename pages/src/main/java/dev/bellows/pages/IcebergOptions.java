package dev.bellows.pages;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * What an Iceberg table's {@code write.parquet.*} properties ask for, with Iceberg's defaults. Each
 * method throws {@link IllegalArgumentException} with the name of a property whose value it cannot
 * use.
 */
public record IcebergOptions(Map<String, String> properties) {
  public static final String PREFIX = "write.parquet.";

  private static final String CODEC = PREFIX + "compression-codec";
  private static final String LEVEL = PREFIX + "compression-level";
  private static final String PAGE_BYTES = PREFIX + "page-size-bytes";
  private static final String PAGE_ROWS = PREFIX + "page-row-limit";
  private static final String PAGE_VERSION = PREFIX + "page-version";
  private static final String DICTIONARY_BYTES = PREFIX + "dict-size-bytes";
  private static final String GROUP_BYTES = PREFIX + "row-group-size-bytes";
  private static final String UNCOMPRESSED = PREFIX + "row-group-size-track-uncompressed";
  private static final String CHECK_ROWS = PREFIX + "row-group-check-min-record-count";
  private static final String BLOOM_BYTES = PREFIX + "bloom-filter-max-bytes";
  private static final String BLOOM_OF = PREFIX + "bloom-filter-enabled.column.";
  private static final String FPP_OF = PREFIX + "bloom-filter-fpp.column.";
  private static final String NDV_OF = PREFIX + "bloom-filter-ndv.column.";
  private static final String STATISTICS_OF = PREFIX + "stats-enabled.column.";
  private static final String DICTIONARY_OF = PREFIX + "dict-encoding-enabled.column.";

  /** The last four are met as it is: filters adapt, sizes are checked often, and no variants. */
  private static final Set<String> KEYS =
      Set.of(
          CODEC,
          LEVEL,
          PAGE_BYTES,
          PAGE_ROWS,
          PAGE_VERSION,
          DICTIONARY_BYTES,
          GROUP_BYTES,
          UNCOMPRESSED,
          CHECK_ROWS,
          BLOOM_BYTES,
          PREFIX + "bloom-filter-adaptive-enabled",
          PREFIX + "row-group-check-max-record-count",
          PREFIX + "shred-variants",
          PREFIX + "variant-inference-buffer-size");

  private static final List<String> OF_COLUMNS =
      List.of(BLOOM_OF, FPP_OF, NDV_OF, STATISTICS_OF, DICTIONARY_OF);

  public static boolean isKnown(String key) {
    return KEYS.contains(key) || OF_COLUMNS.stream().anyMatch(key::startsWith);
  }

  /** What Iceberg puts in a file's footer. */
  public static Map<String, String> metadata(String schemaAsJson) {
    return Map.of("iceberg.schema", schemaAsJson);
  }

  /** Reads every property, but reaches for no library of compression. */
  public void check() {
    level();
    rowGroupBytes();
    rowsBetweenChecks();
    countsUncompressed();
    chunk("");
    for (String key : properties.keySet()) {
      OF_COLUMNS.stream().filter(key::startsWith).forEach(of -> chunk(key.substring(of.length())));
    }
  }

  public void checkCodec() {
    tryCodec();
  }

  @SuppressWarnings("deprecation") // Of the compressor's type.
  private void tryCodec() {
    // A bad name or level has a message of its own.
    CompressionCodecName codec = codec();
    Configuration settings = codecSettings();
    try (PageCompressor compressor = new PageCompressor(codec, settings)) {
      compressor.forParquet().compress(BytesInput.fromInt(0));
    } catch (IOException | RuntimeException | LinkageError e) {
      throw new IllegalArgumentException(
          "%s: cannot compress with %s: %s".formatted(CODEC, codec, e.getMessage()), e);
    }
  }

  /** The caller closes it. */
  public PageCompressor compressor() {
    return new PageCompressor(codec(), codecSettings());
  }

  private Configuration codecSettings() {
    Configuration settings = new Configuration(false);
    level().ifPresent(level -> settings.set(level.getKey(), level.getValue()));
    return settings;
  }

  public long rowGroupBytes() {
    return value(GROUP_BYTES, Long::valueOf, size -> size > 0, "a count of bytes")
        .orElse(128L << 20);
  }

  public int rowsBetweenChecks() {
    return count(CHECK_ROWS, 100);
  }

  public boolean countsUncompressed() {
    return flag(UNCOMPRESSED, false);
  }

  /**
   * How each stored column is written.
   *
   * @param names gives a column's full name in the table for its id
   */
  public Function<ColumnDescriptor, ChunkLayout> layouts(IntFunction<String> names) {
    Map<Integer, ChunkLayout> known = new ConcurrentHashMap<>();
    return column ->
        known.computeIfAbsent(
            column.getPrimitiveType().getId().intValue(), id -> chunk(names.apply(id)));
  }

  private CompressionCodecName codec() {
    return value(
            CODEC,
            text -> CompressionCodecName.valueOf(text.toUpperCase(Locale.ROOT)),
            any -> true,
            "a codec of Parquet's")
        .orElse(CompressionCodecName.ZSTD);
  }

  /** As Hadoop's setting for the codec. The other codecs have no levels. */
  private Optional<Map.Entry<String, String>> level() {
    return switch (codec()) {
      case ZSTD ->
          value(LEVEL, Integer::valueOf, level -> level <= 22, "up to 22")
              .map(level -> Map.entry("parquet.compression.codec.zstd.level", level.toString()));
      case GZIP ->
          value(LEVEL, IcebergOptions::gzipLevel, any -> true, "from 0 to 9")
              .map(level -> Map.entry("zlib.compress.level", level));
      case BROTLI ->
          Optional.ofNullable(properties.get(LEVEL))
              .map(level -> Map.entry("compression.brotli.quality", level));
      default -> Optional.empty();
    };
  }

  /** Hadoop takes only its own names for them. */
  private static String gzipLevel(String text) {
    List<String> levels =
        List.of(
            "NO_COMPRESSION BEST_SPEED TWO THREE FOUR FIVE SIX SEVEN EIGHT BEST_COMPRESSION DEFAULT_COMPRESSION"
                .split(" ", -1));
    if (text.matches("\\d")) {
      return levels.get(Integer.parseInt(text));
    }
    if (!levels.contains(text)) {
      throw new IllegalArgumentException();
    }
    return text;
  }

  private ChunkLayout chunk(String column) {
    int dictionaryBytes = count(DICTIONARY_BYTES, 2 << 20);
    BloomLayout bloom =
        new BloomLayout(
            count(BLOOM_BYTES, 1 << 20),
            value(
                    FPP_OF + column,
                    Double::valueOf,
                    share -> share > 0 && share < 1,
                    "between 0 and 1")
                .orElse(0.01),
            count(NDV_OF + column, 0));
    return new ChunkLayout(
        new PageLayout(
            count(PAGE_BYTES, 1 << 20),
            count(PAGE_ROWS, 20_000),
            flag(DICTIONARY_OF + column, true) ? dictionaryBytes : 0),
        value(PAGE_VERSION, text -> text, Set.of("v1", "v2")::contains, "v1 or v2")
            .equals(Optional.of("v2")),
        flag(STATISTICS_OF + column, true),
        flag(BLOOM_OF + column, false) ? bloom : null);
  }

  private int count(String key, int otherwise) {
    return value(key, Integer::valueOf, count -> count > 0, "a whole number above 0")
        .orElse(otherwise);
  }

  private boolean flag(String key, boolean otherwise) {
    return value(
            key,
            text -> text.toLowerCase(Locale.ROOT),
            Set.of("true", "false")::contains,
            "true or false")
        .map(Boolean::valueOf)
        .orElse(otherwise);
  }

  private <T> Optional<T> value(
      String key, Function<String, T> parser, Predicate<T> isValid, String expected) {
    String text = properties.get(key);
    try {
      Optional<T> value = Optional.ofNullable(text).map(parser);
      if (value.filter(isValid.negate()).isPresent()) {
        throw new IllegalArgumentException();
      }
      return value;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("%s: '%s' is not %s".formatted(key, text, expected), e);
    }
  }
}
