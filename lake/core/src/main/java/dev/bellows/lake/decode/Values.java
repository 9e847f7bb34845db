package dev.bellows.lake.decode;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * A record's values in any format, before they meet a column. A value is one of the records here,
 * or a Boolean, Long, Float, Double, String, ByteBuffer or List.
 */
final class Values {
  /** JSON can escape half of a character, which UTF-8 cannot hold. */
  private static final Pattern HALF_CHARACTER = Pattern.compile("[\\x{D800}-\\x{DFFF}]");

  /** A number of any size, as it was written. */
  record Numeral(String text) {}

  /** Text of a format that has bytes too, and so is never Base64. */
  record Text(String text) {}

  record Field(String name, @Nullable Object value) {}

  /** An object, a record or a map. A name may come twice. */
  record Fields(List<Field> all) {
    Fields() {
      this(new ArrayList<>());
    }

    Fields add(String name, @Nullable Object value) {
      all.add(new Field(name, value));
      return this;
    }

    @Nullable Object get(String name) {
      for (Field field : all) {
        if (field.name().equals(name)) {
          return field.value();
        }
      }
      return null;
    }
  }

  /** The value of a union of several types, with the folded names of them all. */
  record Branch(String name, Object value, Set<String> choices) {}

  /** A time or a decimal, with the number or bytes that its format stores for it. */
  record Logical(Object value, Object stored) {}

  private Values() {}

  /** Without what its format wraps it in. */
  static Object plain(Object value) {
    if (value instanceof Branch branch) {
      return plain(branch.value());
    }
    return value instanceof Logical logical
        ? logical.value()
        : value instanceof Text text ? text.text() : value;
  }

  static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        return false;
      }
    }
    return true;
  }

  /** Whether it has nothing but nulls, and so tells no type. */
  static boolean isEmpty(@Nullable Object value) {
    if (value instanceof Fields fields) {
      return fields.all().stream().allMatch(field -> isEmpty(field.value()));
    }
    return value instanceof List<?> list ? list.stream().allMatch(Values::isEmpty) : value == null;
  }

  /** Numbers keep every digit, and bytes are Base64. */
  static String json(@Nullable Object value) {
    StringBuilder json = new StringBuilder();
    write(value, json);
    String text = json.toString();
    return isWellFormed(text)
        ? text
        : HALF_CHARACTER
            .matcher(text)
            .replaceAll(
                half ->
                    Matcher.quoteReplacement("\\u%04x".formatted((int) half.group().charAt(0))));
  }

  private static void write(@Nullable Object value, StringBuilder json) {
    if (value instanceof String text) {
      JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
      json.append('"');
    } else if (value instanceof Text text) {
      write(text.text(), json);
    } else if (value instanceof ByteBuffer bytes) {
      write(Base64.getEncoder().encodeToString(ByteBuffers.toByteArray(bytes)), json);
    } else if (value instanceof Logical logical) {
      write(logical.value(), json);
    } else if (value instanceof Branch branch) {
      write(new Fields().add(branch.name(), branch.value()), json);
    } else if (value instanceof Field field) {
      write(field.name(), json);
      write(field.value(), json.append(':'));
    } else if (value instanceof Fields fields) {
      writeAll(fields.all(), json.append('{')).append('}');
    } else if (value instanceof List<?> list) {
      writeAll(list, json.append('[')).append(']');
    } else {
      String number = value == null ? null : Numbers.text(value);
      json.append(number != null ? number : value);
    }
  }

  private static StringBuilder writeAll(List<?> items, StringBuilder json) {
    for (int i = 0; i < items.size(); i++) {
      write(items.get(i), i > 0 ? json.append(',') : json);
    }
    return json;
  }
}
