package dev.bellows.offload;

import dev.bellows.interop.Trees;
import dev.bellows.translate.Operators;
import dev.bellows.translate.SparkCall;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;

/** What the engine wins on an operator that only computes, by having kernels for its functions. */
final class KernelGain {
  /** For each row, Spark's code for these takes longer than a copy of a few columns. */
  private static final Set<String> SLOW_ON_SPARK =
      Stream.of(
              "get_json_object",
              "from_json",
              "to_json",
              "json_tuple",
              "regexp_extract",
              "regexp_extract_all",
              "regexp_replace",
              "parse_url")
          .map(name -> "the function " + name)
          .collect(Collectors.toUnmodifiableSet());

  private static final int COLUMNS_FOR_A_CALL = 4;

  private KernelGain() {}

  /** Any kernel pays for moving batches, which cost far less than rows. */
  static boolean paysForBatches(SparkPlan operator) {
    return !kernels(operator).isEmpty();
  }

  /** Whether it wins back the copy of its columns to Spark's rows. */
  static boolean paysForRows(SparkPlan operator) {
    long slow =
        kernels(operator).stream().filter(call -> SLOW_ON_SPARK.contains(call.reason())).count();
    return slow > 0 && slow * COLUMNS_FOR_A_CALL >= operator.output().size();
  }

  private static List<SparkCall> kernels(SparkPlan operator) {
    return Operators.calls(operator, Trees.identitySet(Trees.children(operator))::contains).stream()
        .filter(SparkCall::hasKernel)
        .toList();
  }
}
