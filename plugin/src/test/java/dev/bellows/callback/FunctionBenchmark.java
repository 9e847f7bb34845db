package dev.bellows.callback;

import static dev.bellows.LocalSpark.spark;

import dev.bellows.LocalSpark;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockEncoder;
import dev.bellows.columnar.Blocks;
import dev.bellows.columnar.RowBatches;
import dev.bellows.columnar.Types;
import dev.bellows.engine.Callback;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.Engine;
import dev.bellows.engine.EngineException;
import dev.bellows.engine.OperatorProfile;
import dev.bellows.engine.Request;
import dev.bellows.engine.ResultStream;
import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.task.SharedEngine;
import dev.bellows.translate.FunctionTable;
import dev.bellows.translate.Operators;
import dev.bellows.translate.SparkCall;
import dev.bellows.translate.Subqueries;
import dev.bellows.translate.Translation;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/**
 * Times each entry's examples in the engine against Spark's generated code, over short and long
 * values. Run it by its name. {@code -Dcalls} takes a pattern to find in the examples, {@code
 * -Dmore} other calls between semicolons, and {@code -Dseconds} the time for all.
 *
 * <p>Neither side reads a file or runs a job. Each figure is the processor time of the best of many
 * short passes, so that compiling and other processes do not count.
 */
class FunctionBenchmark {
  /** Rows whose texts have so many words, and whose collections so many elements. */
  private record Size(int items, int rows) {}

  private static final Size SHORT = new Size(4, 8192);
  private static final Size LONG = new Size(80, 2048);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Map<List<Object>, List<Object>> values = new HashMap<>();
  private final List<String> losers = new ArrayList<>();
  private long nanosPerFigure;

  @Test
  void fastFormsAgainstSparksCode() {
    Pattern chosen = Pattern.compile(System.getProperty("calls", ""));
    List<String> calls =
        Stream.concat(
                FunctionTable.entries().stream()
                    .flatMap(entry -> entry.examples().stream())
                    .filter(chosen.asPredicate()),
                Pattern.compile(";").splitAsStream(System.getProperty("more", "")))
            .filter(call -> !call.isBlank())
            .toList();
    int pairs = calls.stream().mapToInt(call -> sizes(call).size()).sum();
    nanosPerFigure = Long.getLong("seconds", 120) * 1_000_000_000 / (4L * pairs);
    System.out.println(
        "| Call | Values | Spark, ns | Bellows, ns | Gain | Rows declined | Spark's as a callback, ns |");
    System.out.println("|---|---|--:|--:|--:|--:|--:|");
    // The compiler can lag behind a call's turn, so each has two, and the second one counts.
    for (boolean counts : List.of(false, true)) {
      for (String call : calls) {
        for (Size size : sizes(call)) {
          LocalSpark.with(
              Map.of("spark.sql.ansi.enabled", "false"), () -> time(call, size, counts));
        }
      }
    }
    System.out.println("Not faster than a call to Spark's code: " + losers);
  }

  private boolean time(String call, Size size, boolean isReported) {
    List<TypicalValues.Column> columns = columnsOf(call);
    StructType schema =
        StructType.fromDDL(
            columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", ")));
    List<InternalRow> rows = rows(columns, schema, size);
    CallCounts counts = new CallCounts();
    double spark = best(onSpark(KernelAssert.bound(call, schema), rows)) / size.rows();
    double bellows = best(inEngine(translated(call, schema), schema, rows, counts)) / size.rows();
    if (!isReported) {
      return true;
    }
    CallCounts.Totals totals = counts.drain();
    // Without its fast form, a function would be called from the engine, which costs a little more.
    double called =
        bellows < spark
            ? Double.NaN
            : best(inEngine(leftToSpark(call, schema), schema, rows, counts)) / size.rows();
    String length = size.equals(LONG) ? "long" : "short";
    System.out.printf(
        "| `%s` | %s | %.0f | %.0f | %.1fx | %.0f%% | %s |%n",
        (call.length() > 70 ? call.substring(0, 30) + "...)" : call).replace("|", "\\|"),
        length,
        spark,
        bellows,
        spark / bellows,
        100.0 * totals.sparkRows() / Math.max(1, totals.sparkRows() + totals.kernelRows()),
        Double.isNaN(called) ? "" : Math.round(called));
    return bellows < spark || bellows < called || losers.add(call + ", " + length);
  }

  private static List<TypicalValues.Column> columnsOf(String call) {
    List<String> words = List.of(call.replaceAll("'[^']*'", "").split("\\W+", -1));
    return TypicalValues.COLUMNS.stream().filter(column -> words.contains(column.name())).toList();
  }

  private static List<Size> sizes(String call) {
    return columnsOf(call).stream().anyMatch(TypicalValues.Column::hasLength)
        ? List.of(SHORT, LONG)
        : List.of(SHORT);
  }

  private List<InternalRow> rows(List<TypicalValues.Column> columns, StructType schema, Size size) {
    List<List<Object>> drawn = columns.stream().map(column -> valuesOf(column, size)).toList();
    UnsafeProjection pack = UnsafeProjection.create(schema);
    return IntStream.range(0, size.rows())
        .mapToObj(row -> drawn.stream().map(column -> column.get(row)).toArray())
        .<InternalRow>map(fields -> pack.apply(new GenericInternalRow(fields)).copy())
        .toList();
  }

  private List<Object> valuesOf(TypicalValues.Column column, Size size) {
    TypicalValues source = new TypicalValues(size.items());
    return values.computeIfAbsent(
        List.of(column.name(), size),
        key ->
            Stream.generate(() -> KernelAssert.internal(column.draw().apply(source)))
                .limit(size.rows())
                .toList());
  }

  private double best(LongSupplier pass) {
    long best = pass.getAsLong();
    long end = System.nanoTime() + nanosPerFigure;
    do {
      best = Math.min(best, pass.getAsLong());
    } while (System.nanoTime() < end);
    return (double) best;
  }

  private static LongSupplier onSpark(Expression bound, List<InternalRow> rows) {
    Function<InternalRow, UnsafeRow> function = RowFunction.of(bound, 0);
    return () -> {
      long start = THREADS.getCurrentThreadCpuTime();
      for (InternalRow row : rows) {
        var unused = function.apply(row);
      }
      return THREADS.getCurrentThreadCpuTime() - start;
    };
  }

  private static Translation translated(String call, StructType schema) {
    SparkPlan plan = KernelAssert.query(call, schema).sparkPlan();
    return Operators.translate(
        plan, Operators.Order.ANY, node -> node.children().isEmpty(), Subqueries.UNKNOWN);
  }

  private static Translation leftToSpark(String call, StructType schema) {
    Expression bound = KernelAssert.bound(call, schema);
    ValueType type = Types.of(bound.dataType());
    Relation input = Relation.read(0, Types.of(schema).parts());
    return new Translation(
        input.project(List.of(Scalar.callback(0, type, input.fields(), false))),
        List.of(),
        List.of(new SparkCall(bound, input.types(), type, false, "")));
  }

  /** A pass gives the time of the engine's projections, with their kernels. */
  private static LongSupplier inEngine(
      Translation translation, StructType schema, List<InternalRow> rows, CallCounts counts) {
    Engine engine = SharedEngine.get().orElseThrow();
    List<ValueType> types = Types.of(schema).parts();
    Batch batch = new RowBatches(rows.iterator(), types, rows.size()).next();
    int[] all = IntStream.range(0, batch.rows()).toArray();
    Block block = new Block(0, new BlockEncoder().encode(batch, all, 0, all.length));
    Input input =
        new Input.Batches(
            types,
            () -> List.of(Blocks.toArrow(List.of(block), types, engine.allocator())).iterator(),
            batch.rows(),
            batch.bytes() / batch.rows());
    AtomicLong waited = new AtomicLong();
    Request request =
        new Request(
            translation.relation().toPlan(),
            List.of(input),
            translation.calls().stream().map(each -> callback(each, counts, waited)).toList(),
            Request.Cores.ONE,
            Tactic.OPTIMISTIC,
            256 << 20,
            batch.rows(),
            () -> false);
    return () -> {
      try (ResultStream result = engine.start(request)) {
        for (VectorSchemaRoot next = result.next(); next != null; next = result.next()) {
          next.close();
        }
        return nanosOfProjections(result.profile()) - waited.getAndSet(0);
      } catch (EngineException e) {
        throw new AssertionError(e);
      }
    };
  }

  private static long nanosOfProjections(OperatorProfile operator) {
    return (operator.name().contains("PROJECTION") ? operator.time().toNanos() : 0)
        + operator.inputs().stream().mapToLong(FunctionBenchmark::nanosOfProjections).sum();
  }

  /** It adds up the time in which its thread did not run. */
  private static Callback callback(SparkCall call, CallCounts counts, AtomicLong waited) {
    SQLConf conf = SQLConf.get();
    Evaluator evaluator =
        Evaluator.of(call.expression(), call.hasKernel(), new CallSite(0, () -> {}, counts));
    return new Callback() {
      @Override
      public List<ValueType> argumentTypes() {
        return call.argumentTypes();
      }

      @Override
      public ValueType resultType() {
        return call.resultType();
      }

      @Override
      public void apply(int rows, List<CallbackVector> arguments, CallbackVector result) {
        long idleBefore = System.nanoTime() - THREADS.getCurrentThreadCpuTime();
        SQLConf.withExistingConf(
            conf,
            () -> {
              evaluator.evaluate(rows, arguments, result);
              return rows;
            });
        waited.addAndGet(System.nanoTime() - THREADS.getCurrentThreadCpuTime() - idleBefore);
      }
    };
  }
}
