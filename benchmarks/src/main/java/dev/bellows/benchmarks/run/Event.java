package dev.bellows.benchmarks.run;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.answer.Leeway;
import dev.bellows.benchmarks.rules.RuleResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Worker} reports after each table or step, in the order of its job. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
sealed interface Event {
  record TableWritten(double scale, String table) implements Event {}

  record Answered(
      double seconds, long rowCount, List<AnswerRow> rows, Leeway leeway, @Nullable Offload offload)
      implements Event {}

  /** After the last step. The size is the sum of the peaks of the JVM and its executors. */
  record Ended(double residentMegabytes) implements Event {}

  record Uncut(List<AnswerRow> rows) implements Event {}

  record Compared(RuleResult result) implements Event {}

  record Failed(String error) implements Event {}
}
