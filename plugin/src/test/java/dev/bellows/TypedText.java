package dev.bellows;

import dev.bellows.interop.Scala;
import java.sql.Timestamp;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.package$;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Values and schemas as text that is equal only if their types and contents are. */
public final class TypedText {
  private TypedText() {}

  /**
   * With nullability and metadata, but for Spark's internal marks, such as that of a generated
   * name. Those come and go with its own plans.
   */
  public static String ofSchema(StructType schema) {
    return Stream.of(schema.fields()).map(TypedText::ofField).collect(Collectors.joining(", "));
  }

  private static String ofField(StructField field) {
    MetadataBuilder metadata = new MetadataBuilder().withMetadata(field.metadata());
    Scala.list(package$.MODULE$.INTERNAL_METADATA_KEYS()).forEach(metadata::remove);
    return "%s %s%s %s"
        .formatted(
            field.name(),
            field.dataType().json(),
            field.nullable() ? "" : " not null",
            metadata.build().json());
  }

  public static String of(Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    } else if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof Timestamp time) {
      // Its own text is the same for the two instants of an hour that the clocks repeat.
      return "Timestamp " + time.toInstant();
    } else if (value instanceof Row row) {
      return joined(IntStream.range(0, row.length()).mapToObj(row::get), "(", ")");
    } else if (value instanceof scala.collection.Seq<?> items) {
      return joined(Scala.stream(items), "[", "]");
    } else if (value instanceof scala.collection.Map<?, ?> entries) {
      return joined(Scala.stream(entries), "{", "}");
    } else if (value instanceof scala.Tuple2<?, ?> entry) {
      return of(entry._1()) + " -> " + of(entry._2());
    }
    return value.getClass().getSimpleName() + " " + value;
  }

  private static String joined(Stream<?> items, String open, String close) {
    return items.map(TypedText::of).collect(Collectors.joining(", ", open, close));
  }
}
