package dev.bellows.lake.write;

import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_ADAPTIVE_ENABLED;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_NDV_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_COMPRESSION;
import static org.apache.iceberg.TableProperties.PARQUET_COMPRESSION_LEVEL;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_VERSION;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED;
import static org.apache.iceberg.TableProperties.PARQUET_SHRED_VARIANTS;
import static org.apache.iceberg.TableProperties.PARQUET_VARIANT_BUFFER_SIZE;

import dev.bellows.lake.IngestException;
import dev.bellows.pages.BloomLayout;
import dev.bellows.pages.ChunkLayout;
import dev.bellows.pages.PageLayout;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.parquet.ParquetCodecFactory;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * What a table's {@code write.parquet.*} properties ask for. Each method throws {@link
 * IllegalArgumentException} with the name of a property whose value it cannot use.
 */
@SuppressWarnings("deprecation") // CodecFactory names a deprecated type as the one that it returns.
public record ParquetOptions(Map<String, String> properties) {
  public static final String PREFIX = "write.parquet.";

  /** Ingest meets the last four as it is: it writes no variants, and checks sizes most often. */
  private static final Set<String> KEYS =
      Set.of(
          PARQUET_COMPRESSION,
          PARQUET_COMPRESSION_LEVEL,
          PARQUET_PAGE_SIZE_BYTES,
          PARQUET_PAGE_ROW_LIMIT,
          PARQUET_PAGE_VERSION,
          PARQUET_DICT_SIZE_BYTES,
          PARQUET_ROW_GROUP_SIZE_BYTES,
          PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED,
          PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
          PARQUET_BLOOM_FILTER_MAX_BYTES,
          PARQUET_BLOOM_FILTER_ADAPTIVE_ENABLED,
          PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
          PARQUET_SHRED_VARIANTS,
          PARQUET_VARIANT_BUFFER_SIZE);

  private static final List<String> OF_COLUMNS =
      List.of(
          PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX,
          PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX,
          PARQUET_BLOOM_FILTER_COLUMN_NDV_PREFIX,
          PARQUET_COLUMN_STATS_ENABLED_PREFIX,
          PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX);

  public static boolean isKnown(String key) {
    return KEYS.contains(key) || OF_COLUMNS.stream().anyMatch(key::startsWith);
  }

  /**
   * The properties that keep the bounds of uuid columns out of files and manifests. Iceberg's Java
   * readers order those values as signed and the format as unsigned, so either would mislead some.
   */
  public static Map<String, String> withoutUuidBounds(Schema schema) {
    Map<String, String> properties = new HashMap<>();
    for (Types.NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      if (field.type() instanceof Types.UUIDType) {
        String name = schema.findColumnName(field.fieldId());
        properties.put(PARQUET_COLUMN_STATS_ENABLED_PREFIX + name, "false");
        properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + name, "counts");
      }
    }
    return properties;
  }

  /** Reads every property, but reaches for no library of compression. */
  public void check() {
    codec();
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
    CodecFactory codecs = codecs();
    try {
      codecs.getCompressor(codec()).compress(BytesInput.fromInt(0));
    } catch (IOException | RuntimeException | LinkageError e) {
      throw new IllegalArgumentException(
          "%s: cannot compress with %s: %s"
              .formatted(PARQUET_COMPRESSION, codec(), IngestException.rootMessage(e)),
          e);
    } finally {
      codecs.release();
    }
  }

  CompressionCodecName codec() {
    return value(
            PARQUET_COMPRESSION,
            text -> CompressionCodecName.valueOf(text.toUpperCase(Locale.ROOT)),
            any -> true,
            "a codec of Parquet's")
        .orElse(CompressionCodecName.ZSTD);
  }

  CodecFactory codecs() {
    Configuration settings = new Configuration(false);
    level().ifPresent(level -> settings.set(level.getKey(), level.getValue()));
    return new ParquetCodecFactory(settings, pageBytes());
  }

  /** As Hadoop's setting for the codec. The other codecs have no levels. */
  private Optional<Map.Entry<String, String>> level() {
    return switch (codec()) {
      case ZSTD ->
          value(PARQUET_COMPRESSION_LEVEL, Integer::valueOf, level -> level <= 22, "up to 22")
              .map(level -> Map.entry("parquet.compression.codec.zstd.level", level.toString()));
      case GZIP ->
          value(PARQUET_COMPRESSION_LEVEL, ParquetOptions::gzipLevel, any -> true, "from 0 to 9")
              .map(level -> Map.entry("zlib.compress.level", level));
      case BROTLI ->
          Optional.ofNullable(properties.get(PARQUET_COMPRESSION_LEVEL))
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

  long rowGroupBytes() {
    return value(PARQUET_ROW_GROUP_SIZE_BYTES, Long::valueOf, size -> size > 0, "a count of bytes")
        .orElse((long) PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
  }

  int rowsBetweenChecks() {
    return count(
        PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT_DEFAULT);
  }

  boolean countsUncompressed() {
    return flag(PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED, false);
  }

  /**
   * @param column its full name in the table
   */
  ChunkLayout chunk(String column) {
    int dictionaryBytes = count(PARQUET_DICT_SIZE_BYTES, PARQUET_DICT_SIZE_BYTES_DEFAULT);
    long distinct = count(PARQUET_BLOOM_FILTER_COLUMN_NDV_PREFIX + column, 0);
    BloomLayout bloom =
        new BloomLayout(
            count(PARQUET_BLOOM_FILTER_MAX_BYTES, PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT),
            value(
                    PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + column,
                    Double::valueOf,
                    share -> share > 0 && share < 1,
                    "between 0 and 1")
                .orElse(PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT),
            distinct);
    return new ChunkLayout(
        new PageLayout(
            pageBytes(),
            count(PARQUET_PAGE_ROW_LIMIT, PARQUET_PAGE_ROW_LIMIT_DEFAULT),
            flag(PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + column, true) ? dictionaryBytes : 0),
        value(PARQUET_PAGE_VERSION, text -> text, Set.of("v1", "v2")::contains, "v1 or v2")
            .equals(Optional.of("v2")),
        flag(PARQUET_COLUMN_STATS_ENABLED_PREFIX + column, true),
        flag(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + column, false) ? bloom : null);
  }

  private int pageBytes() {
    return count(PARQUET_PAGE_SIZE_BYTES, PARQUET_PAGE_SIZE_BYTES_DEFAULT);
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
