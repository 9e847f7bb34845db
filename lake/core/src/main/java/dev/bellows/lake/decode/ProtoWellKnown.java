package dev.bellows.lake.decode;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import dev.bellows.lake.schema.Shapes;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Objects;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The Protobuf messages that stand for one value: times, decimals, wrappers and JSON. */
final class ProtoWellKnown {
  private static final String GOOGLE = ".google.protobuf.";
  private static final String TIMESTAMP = GOOGLE + "Timestamp";
  private static final String STRUCT = GOOGLE + "Struct";
  private static final String VALUE = GOOGLE + "Value";
  private static final String LIST = GOOGLE + "ListValue";
  private static final String DATE = ".google.type.Date";
  private static final String TIME = ".google.type.TimeOfDay";
  private static final String DECIMAL = ".confluent.type.Decimal";

  private ProtoWellKnown() {}

  static @Nullable Type shape(String message, @Nullable Type plain) {
    return switch (message) {
      case TIMESTAMP -> Types.TimestampType.withZone();
      case DATE -> Types.DateType.get();
      case DECIMAL -> Shapes.EXACT_FRACTION;
      case TIME, STRUCT, VALUE, LIST -> Types.StringType.get();
      default ->
          isWrapper(message) && plain instanceof Types.StructType struct
              ? struct.fields().get(0).type()
              : plain;
    };
  }

  /** The fields themselves, if they are not those of a valid value. */
  static @Nullable Object value(String message, Values.Fields fields) {
    try {
      return switch (message) {
        case TIMESTAMP -> Instant.ofEpochSecond(number(fields, 0), number(fields, 1)).toString();
        case DATE -> LocalDate.of(part(fields, 0), part(fields, 1), part(fields, 2)).toString();
        case TIME ->
            LocalTime.of(part(fields, 0), part(fields, 1), part(fields, 2), part(fields, 3))
                .format(ISO_LOCAL_TIME);
        case DECIMAL ->
            fields.get("value") instanceof ByteBuffer digits
                    && Numbers.ofUnscaled(digits, part(fields, 2)) instanceof Values.Logical number
                ? number
                : fields;
        case STRUCT -> fields.get("fields");
        case LIST -> fields.get("values");
        case VALUE ->
            fields.all().stream()
                .filter(field -> !field.name().equals("null_value"))
                .map(Values.Field::value)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        default -> isWrapper(message) ? fields.get("value") : fields;
      };
    } catch (DateTimeException | ArithmeticException e) {
      return fields;
    }
  }

  private static boolean isWrapper(String message) {
    return message.startsWith(GOOGLE) && message.endsWith("Value");
  }

  private static long number(Values.Fields fields, int position) {
    if (position < fields.all().size()
        && fields.all().get(position).value() instanceof Long number) {
      return number;
    }
    throw new ArithmeticException("the message is not the one that its name says");
  }

  private static int part(Values.Fields fields, int position) {
    return Math.toIntExact(number(fields, position));
  }
}
