package dev.bellows.kernel.json;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.collection.immutable.Map;

/** The options of {@code from_json} and {@code to_json}. */
final class CallOptions {
  /** In lower case. The kernels follow these, or else they mean nothing for strict JSON. */
  private static final Set<String> EXAMINED =
      Set.of(
          "allowbackslashescapinganycharacter",
          "allowcomments",
          "allownonnumericnumbers",
          "allownumericleadingzeros",
          "allowsinglequotes",
          "allowunquotedcontrolchars",
          "allowunquotedfieldnames",
          "columnnameofcorruptrecord",
          "dateformat",
          "dropfieldifallnull",
          "enabledatetimeparsingfallback",
          "ignorenullfields",
          "infertimestamp",
          "mode",
          "multiline",
          "prefersdecimal",
          "primitivesasstring",
          "timestampformat",
          "timestampntzformat",
          "timezone");

  private CallOptions() {}

  static JSONOptions of(Map<String, String> given, Option<String> zone) {
    for (String key : Scala.map(given).keySet()) {
      if (!EXAMINED.contains(key.toLowerCase(Locale.ROOT))) {
        throw new UnsupportedPlanException("the JSON option " + key);
      }
    }
    try {
      return new JSONOptions(given, zone.get(), SQLConf.get().columnNameOfCorruptRecord());
    } catch (RuntimeException e) {
      // Spark reports it when a row needs the options.
      throw new UnsupportedPlanException("an invalid JSON option");
    }
  }
}
