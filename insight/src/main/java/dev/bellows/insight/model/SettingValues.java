package dev.bellows.insight.model;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows the value of a setting only if it is known to be no secret. */
final class SettingValues {
  private static final int MOST_CHARS = 2000;

  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)"
              + Secrets.WORDS
              + "|[._](?:key|pass|auth|sas|pat|pin)(?:$|[._])|jaas|user\\.?info");

  private static final Pattern SWITCH = Pattern.compile("(?i)true|false|");
  private static final Pattern AMOUNT =
      Pattern.compile("(?i)-?\\d{1,13}(?:\\.\\d{1,9})?(?:[kmgtp]i?b?|b|[nmu]?s|min|[hd%])?");

  /** Spark's own families, without those in which users name the keys. */
  private static final Pattern TAKES_AMOUNTS =
      Pattern.compile(
          "spark\\.(?!sql\\.catalog\\.|.*(?:Env|\\.label|\\.annotation)\\.)"
              + "(?:app|bellows|blockManager|broadcast|buffer|cleaner|cores|default|driver|dynamicAllocation"
              + "|eventLog|excludeOnFailure|executor|files|io|kryo|kryoserializer|kubernetes|locality|memory"
              + "|network|python|rdd|reducer|rpc|scheduler|serializer|shuffle|speculation|sql|stage|storage"
              + "|streaming|task|ui|yarn|hadoop\\.(?:dfs|fs|io|mapreduce|orc|parquet))\\..*");

  /** Their values are names, classes or places. */
  private static final Pattern TAKES_TEXT =
      Pattern.compile(
          "spark\\.(?:master|app\\.(?:id|name)|submit\\.deployMode|scheduler\\.mode|serializer|plugins"
              + "|extraListeners|jars(?:\\.packages)?|(?:eventLog|local|sql\\.warehouse)\\.dir|driver\\.host"
              + "|executor\\.id|shuffle\\.manager|yarn\\.queue|(?:io|eventLog|sql\\.\\w+)\\.compression\\.codec"
              + "|sql\\.(?:extensions|catalogImplementation|defaultCatalog|session\\.timeZone"
              + "|catalog\\.\\w+(?:\\.type)?|(?:legacy\\.|sources\\.|parquet\\.)?\\w+(?:Policy|Mode(?:In\\w+)?)"
              + "|(?:adaptive\\.)?optimizer\\.excludedRules)|bellows\\..*)");

  private static final Pattern JAVA_OPTIONS =
      Pattern.compile("spark\\.(?:driver|executor|yarn\\.am)\\.(?:extra|default)JavaOptions");
  private static final Pattern JVM_FLAG =
      Pattern.compile(
          "-X(?:ss|m[snx])\\d+\\w?|-XX:[+-]\\w+|-XX:\\w+=[\\d.]+\\w?|-D[\\w.-]+=(?:true|false)"
              + "|--(?:add-(?:opens|exports|modules)|enable-native-access)=[\\w./,=-]+");

  private SettingValues() {}

  static String shown(String key, String value) {
    String bare = value.strip();
    if (SECRET_KEY.matcher(key).find()) {
      return Secrets.HIDDEN;
    }
    if (SWITCH.matcher(bare).matches()
        || (AMOUNT.matcher(bare).matches() && TAKES_AMOUNTS.matcher(key).matches())) {
      return value;
    }
    if (JAVA_OPTIONS.matcher(key).matches()) {
      return Secrets.cut(value, MOST_CHARS, SettingValues::javaOptions);
    }
    if (!TAKES_TEXT.matcher(key).matches()) {
      return Secrets.HIDDEN;
    }
    return Secrets.cut(
        value, MOST_CHARS, key.equals("spark.app.name") ? Secrets::hide : Secrets::hideInName);
  }

  private static String javaOptions(String options) {
    return Stream.of(Literals.hide(options).strip().split("\\s+"))
        .map(
            option ->
                JVM_FLAG.matcher(option).matches()
                    ? option
                    : option.replaceFirst("^(-D[\\w.-]+=)?.*", "$1" + Secrets.HIDDEN))
        .collect(Collectors.joining(" "));
  }
}
