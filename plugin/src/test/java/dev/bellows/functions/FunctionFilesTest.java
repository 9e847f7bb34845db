package dev.bellows.functions;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static dev.bellows.callback.KernelAssert.assertThatKernel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.callback.KernelAssert;
import dev.bellows.exchange.NativeExec;
import dev.bellows.interop.Trees;
import dev.bellows.offload.PlanReport;
import dev.bellows.plan.BellowsInputExec;
import dev.bellows.task.FragmentMetrics;
import dev.bellows.translate.FunctionTable;
import dev.bellows.translate.KernelCalls;
import dev.bellows.translate.Operators;
import dev.bellows.translate.SparkCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.package$;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the SQL test files, and every entry's examples, against plain Spark. {@code -Dfunctions}
 * takes a pattern for the files' names, in which the examples count as {@code examples}.
 */
class FunctionFilesTest {
  private static final Path FOLDER = Path.of("src/test/resources/dev/bellows/functions");
  private static final String CHOSEN = System.getProperty("functions", ".*");
  private static final int EXAMPLES_PER_QUERY = 40;

  /** The rows of each block's input, by its query. */
  private final Map<String, List<InternalRow>> inputs = new HashMap<>();

  @BeforeAll
  static void table() {
    LocalSpark.table("edges", EdgeValues.rows());
  }

  @TestFactory
  Stream<DynamicTest> fastFormsGiveSparksAnswers() throws IOException {
    List<Block> blocks = new ArrayList<>();
    try (Stream<Path> files = Files.list(FOLDER)) {
      files
          .filter(file -> file.getFileName().toString().matches("(" + CHOSEN + ")\\.sql"))
          .sorted()
          .forEach(file -> blocks.addAll(Block.read(file)));
    }
    if ("examples".matches(CHOSEN)) {
      blocks.addAll(examples());
    }
    assertThat(blocks).as("tests named " + CHOSEN).isNotEmpty();
    return blocks.stream()
        .filter(block -> package$.MODULE$.SPARK_VERSION().compareTo(since(block)) >= 0)
        .map(block -> dynamicTest(block.name(), () -> run(block)));
  }

  private static String since(Block block) {
    return block.directive("since").orElse("");
  }

  private static List<Block> examples() {
    List<String> calls =
        FunctionTable.entries().stream().flatMap(entry -> entry.examples().stream()).toList();
    List<Block> blocks = new ArrayList<>();
    for (int from = 0; from < calls.size(); from += EXAMPLES_PER_QUERY) {
      blocks.add(
          new Block(
              "examples:" + from,
              Map.of("ansi", List.of("off"), "since", List.of("4.1"), "expect", List.of("same")),
              calls.subList(from, Math.min(calls.size(), from + EXAMPLES_PER_QUERY))));
    }
    return blocks;
  }

  private void run(Block block) {
    String table = "edges";
    if (block.directive("from").isPresent()) {
      table = block.name().replaceAll("\\W", "_");
      LocalSpark.table(table, block.directive("from").get());
    }
    String from = " FROM " + table + block.directive("where").map(" WHERE "::concat).orElse("");
    String expected = block.directive("expect").orElse("fast");
    for (Map<String, String> settings : block.settings()) {
      if (expected.startsWith("error ")) {
        block
            .expressions()
            .forEach(call -> query(List.of(call), from, settings).failsWith(expected.substring(6)));
      } else {
        check(block, expected, from, settings);
      }
    }
  }

  private void check(Block block, String expected, String from, Map<String, String> settings) {
    try {
      query(block.expressions(), from, settings)
          .agrees(outcome -> checkRun(block, expected, from, settings, outcome));
    } catch (AssertionError e) {
      // One expression is easier to read.
      if (block.expressions().size() > 1) {
        for (String call : block.expressions()) {
          check(
              new Block(block.name(), block.directives(), List.of(call)), expected, from, settings);
        }
        throw e;
      }
      throw new AssertionError(block.name() + ": " + brief(e), e);
    }
  }

  private void checkRun(
      Block block,
      String expected,
      String from,
      Map<String, String> settings,
      QueryAssert.Outcome outcome) {
    String name = block.expressions() + " with " + settings;
    PlanReport report = outcome.report();
    assertThat(report.fallbacks()).as("operators on Spark in %s", name).isEmpty();
    assertThat(report.fragments()).as("fragments of %s", name).isPositive();
    if (expected.equals("same")) {
      assertThat(report.callbacks()).as("left to Spark's code in %s", name).isEmpty();
      return;
    }
    assertThat(outcome.error()).as("error of %s", name).isEmpty();
    assertThat(outcome.rows()).as("rows of %s", name).isNotEmpty();
    assertThat(report.replays()).as("replays of %s", name).isZero();
    if (expected.equals("spark")) {
      assertThat(report.callbacks()).as("left to Spark's code in %s", name).isNotEmpty();
      return;
    }
    assertThat(expected).isIn("fast", "all fast");
    assertThat(report.callbacks()).as("left to Spark's code in %s", name).isEmpty();
    List<Expression> kernels = kernels(outcome.plan());
    if (!kernels.isEmpty()) {
      assertThat(sum(outcome.plan(), FragmentMetrics::kernelRows)).as(name).isPositive();
    }
    long declined = sum(outcome.plan(), FragmentMetrics::callbackRows);
    if (expected.equals("all fast")) {
      assertThat(declined).as("rows left to Spark's code in %s", name).isZero();
    } else if (declined > 0) {
      LocalSpark.with(settings, () -> checkEachKernelTakesRows(block, from, kernels));
    }
  }

  /** The metrics are sums over all calls, so each kernel runs once more by itself. */
  private boolean checkEachKernelTakesRows(Block block, String from, List<Expression> kernels) {
    Dataset<Row> input = spark().sql("SELECT *" + from);
    StructType columns = input.schema();
    List<InternalRow> rows = inputs.computeIfAbsent(from, key -> rowsOf(key));
    for (String call : block.expressions()) {
      for (Expression part : Trees.nodes(KernelAssert.bound(call, columns))) {
        if (!Trees.any(part, FunctionFilesTest::isUnbound) && isAmong(kernels, part)) {
          assertThatKernel(part).over(rows).takesAtLeast(0);
        }
      }
    }
    return true;
  }

  private static List<InternalRow> rowsOf(String from) {
    return LocalSpark.with(
        LocalSpark.PLAIN,
        () ->
            List.of(
                spark().sql("SELECT *" + from).queryExecution().executedPlan().executeCollect()));
  }

  private static boolean isUnbound(Expression part) {
    return part instanceof Attribute || part instanceof NamedLambdaVariable;
  }

  /** By their text, since evaluators need not be equal. */
  private static boolean isAmong(List<Expression> kernels, Expression part) {
    Function<Expression, String> text = call -> call.toString().replaceAll("@\\p{XDigit}+", "");
    List<Expression> alike =
        kernels.stream().filter(kernel -> kernel.getClass() == part.getClass()).toList();
    return !alike.isEmpty()
        && alike.stream()
            .map(text)
            .anyMatch(text.apply(KernelCalls.bind(part, same -> same, new ArrayList<>()))::equals);
  }

  private static List<Expression> kernels(SparkPlan plan) {
    return fragments(plan)
        .flatMap(
            fragment ->
                Operators.calls(
                    ((NativeExec) fragment).operators(), BellowsInputExec.class::isInstance)
                    .stream())
        .filter(SparkCall::hasKernel)
        .map(SparkCall::expression)
        .toList();
  }

  private static long sum(SparkPlan plan, Function<FragmentMetrics, SQLMetric> metric) {
    return fragments(plan).map(FragmentMetrics::of).map(metric).mapToLong(SQLMetric::value).sum();
  }

  private static Stream<SparkPlan> fragments(SparkPlan plan) {
    return PlanReport.allNodes(plan).stream().filter(NativeExec.class::isInstance);
  }

  private static QueryAssert query(List<String> calls, String from, Map<String, String> settings) {
    String columns =
        IntStream.range(0, calls.size())
            .mapToObj(i -> calls.get(i) + " AS c" + i)
            .collect(Collectors.joining(", "));
    QueryAssert query = assertThatQuery("SELECT id, " + columns + from).onlyIn(STAGED);
    // Java's old classes of dates cannot hold every value.
    query.with("spark.sql.datetime.java8API.enabled", true);
    settings.forEach(query::with);
    return query;
  }

  /** Of two lists of rows, only the first pair that differs. */
  private static String brief(AssertionError error) {
    if (error instanceof org.opentest4j.AssertionFailedError failed
        && failed.isActualDefined()
        && failed.getActual().getEphemeralValue() instanceof List<?> actual
        && failed.getExpected().getEphemeralValue() instanceof List<?> wanted) {
      for (int i = 0; i < Math.min(actual.size(), wanted.size()); i++) {
        if (!actual.get(i).equals(wanted.get(i))) {
          return "%s gave %s, and Spark %s"
              .formatted(
                  error.getMessage().lines().findFirst().get(), actual.get(i), wanted.get(i));
        }
      }
    }
    return error.getMessage();
  }
}
