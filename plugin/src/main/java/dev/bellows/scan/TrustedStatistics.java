package dev.bellows.scan;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;

/**
 * The statistics that the engine may see. Spark uses some of them, and only to skip rows. The
 * engine would believe them all, those in pages too, and also counts, groups and joins by them.
 */
final class TrustedStatistics {
  private enum Kind {
    /** Booleans, and all that is stored as a signed integer. */
    SIGNED,
    UNSIGNED,
    FLOATS,
    BYTES,
    FIXED_DECIMALS,
    /** Anything within a list or map, INT96, and decimals of varying length. */
    OTHER
  }

  private record Writer(String name, int major, int minor, Set<Kind> kinds) {}

  /** Each from the first version in which no fault is known for these kinds. */
  private static final List<Writer> WRITERS =
      List.of(
          new Writer("parquet-mr", 1, 10, EnumSet.allOf(Kind.class)),
          // It compared everything as signed, and bytes one by one.
          new Writer("parquet-mr", 1, 8, EnumSet.of(Kind.SIGNED)),
          // Before 12, dictionary arrays got wrong bounds and counts of nulls. Those of the nulls
          // in lists can still be wrong.
          new Writer("parquet-cpp-arrow", 12, 0, EnumSet.complementOf(EnumSet.of(Kind.OTHER))),
          // It has misordered and truncated decimals that are stored as bytes.
          new Writer("parquet-rs", 50, 0, EnumSet.of(Kind.SIGNED)),
          // It has miscounted the nulls in lists, and given enums wrong bounds.
          new Writer("DuckDB", 1, 3, EnumSet.of(Kind.SIGNED)));

  private static final Pattern CREATED_BY =
      Pattern.compile("(\\S+) version v?(\\d{1,6})\\.(\\d{1,6})");

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final ReaderSettings settings;
  private final String createdBy;

  TrustedStatistics(Contents file, ReaderSettings settings) {
    this.settings = settings;
    createdBy = String.valueOf(file.raw().getCreated_by());
    Matcher created = CREATED_BY.matcher(createdBy);
    if (settings.usesStatistics() && created.lookingAt()) {
      int major = Integer.parseInt(created.group(2));
      int minor = Integer.parseInt(created.group(3));
      for (Writer writer : WRITERS) {
        if (writer.name().equals(created.group(1))
            && (major == writer.major() ? minor >= writer.minor() : major > writer.major())) {
          kinds.addAll(writer.kinds());
        }
      }
    }
  }

  boolean covers(Leaf leaf, Chunk chunk) {
    return kinds.contains(kindOf(leaf))
        && sparkAcceptsBounds(chunk)
        && (settings.usesBloomFilters() || !chunk.raw().isSetBloom_filter_offset());
  }

  /**
   * Whether a row group may be skipped by these bounds, if Spark's reader accepts them. It would
   * skip by the query's filters, but a scan may also have dynamic ones. No writer is known to get
   * signed integers wrong, and only Arrow's to get text wrong.
   */
  boolean allowsSkipping(Leaf leaf) {
    Kind kind = kindOf(leaf);
    return kinds.contains(kind)
        || kind == Kind.SIGNED
        || (kind == Kind.BYTES && !createdBy.startsWith("parquet-cpp"));
  }

  /** The engine gives nulls for such a chunk without reading it, whatever the query. */
  boolean doubtsClaimOfOnlyNulls(Leaf leaf, Chunk chunk) {
    return kinds.isEmpty() && leaf.column().getMaxRepetitionLevel() == 0 && chunk.claimsOnlyNulls();
  }

  private static boolean sparkAcceptsBounds(Chunk chunk) {
    Statistics stored = chunk.raw().getStatistics();
    if (stored == null) {
      return true;
    }
    boolean hasBounds = stored.isSetMin() || stored.isSetMax() || stored.isSetMin_value();
    return stored.isSetMin_value() == stored.isSetMax_value()
        && (!hasBounds || chunk.parsed().getStatistics().hasNonNullValue());
  }

  private static Kind kindOf(Leaf leaf) {
    if (leaf.column().getMaxRepetitionLevel() > 0) {
      return Kind.OTHER;
    }
    LogicalTypeAnnotation logical = leaf.type().getLogicalTypeAnnotation();
    boolean decimal = logical instanceof DecimalLogicalTypeAnnotation;
    return switch (leaf.type().getPrimitiveTypeName()) {
      case BOOLEAN, INT32, INT64 ->
          logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()
              ? Kind.UNSIGNED
              : Kind.SIGNED;
      case FLOAT, DOUBLE -> Kind.FLOATS;
      case BINARY -> decimal ? Kind.OTHER : Kind.BYTES;
      case FIXED_LEN_BYTE_ARRAY -> decimal ? Kind.FIXED_DECIMALS : Kind.OTHER;
      case INT96 -> Kind.OTHER;
    };
  }
}
