package dev.bellows.engine.plan;

import dev.bellows.engine.plan.ValueType.Simple;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.StringTokenizer;

/**
 * One implementation of a function in a Substrait extension file. It is written as {@code string,
 * i32 -> list<string>}, in Substrait's names of types, and several are parted by {@code |}.
 *
 * <ul>
 *   <li>{@code int}, {@code float} and {@code number} stand for a signature for each such type.
 *   <li>{@code ...} after the last parameter repeats it.
 *   <li>A word in capitals is the value of an enumeration argument, which each call gets.
 *   <li>The result {@code T} is whatever a call declares, and becomes its first argument.
 * </ul>
 *
 * @param standardName empty in the engine's own extension
 */
public record Signature(
    String urn,
    String standardName,
    List<String> parameters,
    boolean isVariadic,
    String result,
    List<FunctionOption> options,
    String meaning) {
  static final String OWN_URN = "extension:dev.bellows:functions";

  static List<Signature> standard(String name, String text, String... options) {
    int colon = name.indexOf(':');
    String urn = "extension:io.substrait:functions_" + name.substring(0, colon);
    return parse(urn, name.substring(colon + 1), text, "", options);
  }

  static List<Signature> own(String text, String meaning, String... options) {
    return parse(OWN_URN, "", text, meaning, options);
  }

  String name(EngineFunction function) {
    return standardName.isEmpty() ? function.name().toLowerCase(Locale.ROOT) : standardName;
  }

  /** The name by which a plan declares it, such as {@code add:i32_i32}. */
  String compoundName(EngineFunction function) {
    StringJoiner name = new StringJoiner("_", name(function) + ":", "");
    if (takesResultType()) {
      name.add("type");
    }
    for (String parameter : parameters) {
      name.add(shortName(parameter));
    }
    return name.toString();
  }

  boolean takesResultType() {
    return result.equals("T");
  }

  boolean gives(ValueType type) {
    return takesResultType() || admits(result, type);
  }

  /** Compares the kinds of the types, and not their parameters. */
  boolean takes(List<Scalar> arguments) {
    int next = 0;
    for (int i = 0; i < parameters.size(); i++) {
      String parameter = parameters.get(i);
      if (!isEnumeration(parameter)) {
        int end = isVariadic && i == parameters.size() - 1 ? arguments.size() : next + 1;
        for (; next < end; next++) {
          if (next == arguments.size() || !admits(parameter, arguments.get(next))) {
            return false;
          }
        }
      }
    }
    return next == arguments.size();
  }

  static boolean isEnumeration(String parameter) {
    return Character.isUpperCase(parameter.charAt(0));
  }

  private static boolean admits(String pattern, Scalar argument) {
    return argument.substrait().hasLambda()
        ? pattern.startsWith("func")
        : admits(pattern, argument.type());
  }

  private static boolean admits(String pattern, ValueType type) {
    return pattern.startsWith("any") || pattern.startsWith(kind(type));
  }

  private static String kind(ValueType type) {
    if (type instanceof Simple simple) {
      return switch (simple) {
        case BOOLEAN -> "boolean";
        case INT8 -> "i8";
        case INT16 -> "i16";
        case INT32 -> "i32";
        case INT64 -> "i64";
        case FLOAT -> "fp32";
        case DOUBLE -> "fp64";
        case STRING -> "string";
        case BINARY -> "binary";
        case DATE -> "date";
        case TIMESTAMP -> "precision_timestamp";
      };
    }
    if (type instanceof ValueType.Sequence) {
      return type instanceof ValueType.MapOf ? "map" : "list";
    }
    return type instanceof ValueType.Struct ? "struct" : "decimal";
  }

  static String shortName(String parameter) {
    String kind = new StringTokenizer(parameter, "<?").nextToken();
    return switch (kind) {
      case "boolean" -> "bool";
      case "string" -> "str";
      case "decimal" -> "dec";
      case "precision_timestamp" -> "pts";
      default -> isEnumeration(kind) ? "req" : kind.startsWith("any") ? "any" : kind;
    };
  }

  private static List<Signature> parse(
      String urn, String name, String text, String meaning, String... settings) {
    List<FunctionOption> options = new ArrayList<>();
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      options.add(
          FunctionOption.newBuilder()
              .setName(setting.substring(0, equals))
              .addPreference(setting.substring(equals + 1))
              .build());
    }
    List<Signature> signatures = new ArrayList<>();
    for (String family : split(text, '|')) {
      for (String one : forEachType(family)) {
        int arrow = one.lastIndexOf("->");
        String parameters = one.substring(0, arrow).strip();
        signatures.add(
            new Signature(
                urn,
                name,
                split(parameters.replace("...", ""), ','),
                parameters.endsWith("..."),
                one.substring(arrow + 2).strip(),
                options,
                meaning));
      }
    }
    return signatures;
  }

  private static List<String> forEachType(String signature) {
    String word =
        signature.contains("number") ? "number" : signature.contains("int") ? "int" : "float";
    if (!signature.contains(word)) {
      return List.of(signature);
    }
    List<String> signatures = new ArrayList<>();
    for (Simple type : Simple.values()) {
      if (type.isInteger()
          ? !word.equals("float")
          : type.isFloatingPoint() && !word.equals("int")) {
        signatures.add(signature.replace(word, kind(type)));
      }
    }
    return signatures;
  }

  /** Not within a type's angle brackets. */
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '<') {
        depth++;
      } else if (next == '>' && text.charAt(i - 1) != '-') {
        depth--;
      } else if (next == separator && depth == 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    if (!text.isEmpty()) {
      parts.add(text.substring(start).strip());
    }
    return parts;
  }
}
