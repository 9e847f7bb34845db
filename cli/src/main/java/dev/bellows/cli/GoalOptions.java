package dev.bellows.cli;

import dev.bellows.insight.scaling.Goal;
import org.apache.spark.network.util.JavaUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What {@code profile} recommends a cluster's size for. At most one option is given. */
final class GoalOptions {
  @Option(
      names = "--deadline",
      paramLabel = "TIME",
      converter = DeadlineConverter.class,
      description = "Recommend the smallest cluster that ends within this time, such as 90s or 2h.")
  @Nullable Goal deadline;

  @Option(
      names = "--budget",
      paramLabel = "CORE_HOURS",
      converter = BudgetConverter.class,
      description = "Recommend the fastest cluster that costs no more.")
  @Nullable Goal budget;

  Goal goal() {
    return deadline != null ? deadline : budget != null ? budget : new Goal.Balance();
  }

  static final class DeadlineConverter implements ITypeConverter<Goal> {
    @Override
    public Goal convert(String text) {
      if (!text.matches("[1-9]\\d{0,8}(s|m|min|h|d)")) {
        throw new TypeConversionException("'" + text + "' is not a time such as 90s, 15m or 2h");
      }
      return new Goal.Deadline(JavaUtils.timeStringAsMs(text));
    }
  }

  static final class BudgetConverter implements ITypeConverter<Goal> {
    @Override
    public Goal convert(String text) {
      if (!text.matches("\\d*\\.?\\d+") || Double.parseDouble(text) == 0) {
        throw new TypeConversionException("'" + text + "' is not a number of core-hours above 0");
      }
      return new Goal.Budget(Double.parseDouble(text));
    }
  }
}
