package dev.bellows.lake.decode;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What a column asks of a value in either format. */
final class Scalars {
  private Scalars() {}

  /** Never rounds. */
  static BigDecimal decimal(BigDecimal value, Types.DecimalType type) {
    // Checked first, because scaling 1e999999999 would take minutes.
    BigDecimal shortest = value.stripTrailingZeros();
    long wholeDigits = shortest.signum() == 0 ? 0 : (long) shortest.precision() - shortest.scale();
    if (shortest.scale() > type.scale() || wholeDigits > type.precision() - type.scale()) {
      throw BadRecord.because(value + " does not fit " + type);
    }
    return shortest.setScale(type.scale());
  }

  /** JSON can escape half of a character, which UTF-8 cannot hold. */
  static String text(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw BadRecord.because("the text has half of a surrogate pair");
      }
    }
    return text;
  }

  /** Java's parser also takes groups of other lengths, and drops digits. */
  static UUID uuid(String text) {
    UUID uuid = UUID.fromString(text);
    if (!uuid.toString().equalsIgnoreCase(text)) {
      throw new IllegalArgumentException("'" + text + "' is not a UUID");
    }
    return uuid;
  }

  static void putOnce(Map<String, @Nullable Object> map, String key, @Nullable Object value) {
    int before = map.size();
    map.put(key, value);
    if (map.size() == before) {
      throw BadRecord.because("the key '" + key + "' is given twice");
    }
  }

  static ByteBuffer binary(ByteBuffer bytes, Type type) {
    if (type instanceof Types.FixedType fixed && fixed.length() != bytes.remaining()) {
      throw BadRecord.because(bytes.remaining() + " bytes do not fit " + type);
    }
    return bytes;
  }
}
