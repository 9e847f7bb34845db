package dev.bellows.write;

import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import scala.Enumeration;
import scala.Function1;

/** What a file stores for a date or a timestamp. */
record Calendars(
    IntUnaryOperator dates, LongUnaryOperator timestamps, LongUnaryOperator int96Timestamps) {
  static final Calendars PROLEPTIC = new Calendars(day -> day, micros -> micros, micros -> micros);

  /**
   * Hands values from before 1900 to Spark, which by its rebase modes keeps them, moves them to the
   * legacy calendar, or refuses them. Spark 3.5 refuses by default.
   */
  static Calendars ofSession() {
    Function1<Object, Object> rebase =
        DataSourceUtils.createDateRebaseFuncInWrite(
            mode(SQLConf.PARQUET_REBASE_MODE_IN_WRITE()), "Parquet");
    int modern = RebaseDateTime.lastSwitchGregorianDay();
    return new Calendars(
        day -> day < modern ? (int) rebase.apply(day) : day,
        rebased(SQLConf.PARQUET_REBASE_MODE_IN_WRITE(), "Parquet"),
        rebased(SQLConf.PARQUET_INT96_REBASE_MODE_IN_WRITE(), "Parquet INT96"));
  }

  private static LongUnaryOperator rebased(ConfigEntry<?> setting, String format) {
    Function1<Object, Object> rebase =
        DataSourceUtils.createTimestampRebaseFuncInWrite(mode(setting), format);
    long modern = RebaseDateTime.lastSwitchGregorianTs();
    return micros -> micros < modern ? (long) rebase.apply(micros) : micros;
  }

  private static Enumeration.Value mode(ConfigEntry<?> setting) {
    return LegacyBehaviorPolicy.withName(SQLConf.get().getConf(setting).toString());
  }
}
