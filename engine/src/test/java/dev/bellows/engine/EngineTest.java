package dev.bellows.engine;

import static dev.bellows.engine.plan.ScalarFunction.ADD;
import static dev.bellows.engine.plan.ScalarFunction.EQUAL;
import static dev.bellows.engine.plan.ScalarFunction.LESS;
import static dev.bellows.engine.plan.ScalarFunction.MULTIPLY;
import static dev.bellows.engine.plan.ScalarFunction.REMAINDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.EncodedPlan;
import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import io.substrait.proto.JoinRel;
import io.substrait.proto.SortField.SortDirection;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest extends EngineFixture {
  private static final Scalar N = NUMBERS.field(0);
  private static final Relation.Measure COUNT =
      new Relation.Measure(AggregateFunction.COUNT, Simple.INT64, List.of());

  @Test
  void groupsAndSortsArrowInput() throws EngineException {
    Relation groups =
        NUMBERS.aggregate(
            List.of(Scalar.call(REMAINDER, Simple.INT64, N, number(3))), List.of(COUNT));
    assertThat(rows(descending(groups), numbers(25_000)))
        .containsExactly("2,8333", "1,8333", "0,8334");
  }

  @Test
  void reportsRowsAndTimePerOperator() throws EngineException {
    OperatorProfile root =
        run(request(NUMBERS.filter(Scalar.test(LESS, N, number(40))), numbers(500_000)), b -> {});
    assertThat(flatten(root))
        .anySatisfy(
            filter -> {
              assertThat(filter.name()).isEqualTo("FILTER");
              assertThat(filter.rows()).isEqualTo(40);
              assertThat(filter.time()).isPositive();
              assertThat(filter.inputs().get(0).rows()).isEqualTo(500_000);
            });
  }

  @Test
  void computesARepeatedAggregateOnce() throws EngineException {
    Relation groups =
        NUMBERS.aggregate(
            List.of(Scalar.call(REMAINDER, Simple.INT64, N, number(3))), List.of(COUNT));
    Relation pairs =
        groups.join(
            JoinRel.JoinType.JOIN_TYPE_INNER,
            groups.filter(Scalar.test(LESS, N, number(2))),
            Scalar.test(EQUAL, N, Scalar.field(2, Simple.INT64)));

    assertThat(rows(descending(pairs), numbers(10))).containsExactly("1,3,1,3", "0,4,0,4");
    assertThat(flatten(run(request(pairs, numbers(10)), batch -> {})))
        .filteredOn(operator -> operator.name().endsWith("GROUP_BY"))
        .singleElement()
        .satisfies(aggregate -> assertThat(aggregate.rows()).isEqualTo(3));
  }

  @Test
  void spillsPastItsMemoryLimit() throws EngineException {
    long count = 12_000_000;
    AtomicLong expected = new AtomicLong(count);
    AtomicBoolean spilled = new AtomicBoolean();
    run(
        request(descending(NUMBERS), numbers(count)),
        batch -> {
          spilled.compareAndSet(false, spillDirectory.toFile().list().length > 0);
          assertThat(((BigIntVector) batch.getVector(0)).get(0)).isEqualTo(expected.get() - 1);
          expected.addAndGet(-batch.getRowCount());
        });
    assertThat(spilled).isTrue();
    assertThat(expected).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource(Request.Cores.class)
  void stopsWhenCancelledBeforeItsFirstBatch(Request.Cores cores) {
    Relation endless = NUMBERS.aggregate(List.of(), List.of(COUNT));
    Request request =
        new Request(
            endless.toPlan(),
            List.of(numbers(1L << 60)),
            List.of(),
            cores,
            Tactic.OPTIMISTIC,
            MEMORY_BYTES,
            BATCH_ROWS,
            () -> true);
    assertThatThrownBy(() -> run(request, batch -> {})).isInstanceOf(CancellationException.class);
  }

  @ParameterizedTest
  @EnumSource(Request.Cores.class)
  void stopsWhenCancelledBetweenBatches(Request.Cores cores) {
    AtomicBoolean cancelled = new AtomicBoolean();
    Relation firstRows = NUMBERS.filter(Scalar.test(LESS, N, number(5_000_000)));
    Request request =
        new Request(
            firstRows.toPlan(),
            List.of(numbers(1L << 60)),
            List.of(),
            cores,
            Tactic.OPTIMISTIC,
            MEMORY_BYTES,
            BATCH_ROWS,
            cancelled::get);
    assertThatThrownBy(() -> run(request, batch -> cancelled.set(true)))
        .isInstanceOf(CancellationException.class);
  }

  @Test
  void stopsWhenItsThreadIsInterrupted() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> rows(NUMBERS.aggregate(List.of(), List.of(COUNT)), numbers(1L << 60)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void failsOnOverflowAndStaysUsable() throws EngineException {
    Scalar sum = Scalar.call(ADD, Simple.INT64, N, number(Long.MAX_VALUE));
    assertThatThrownBy(() -> rows(NUMBERS.filter(Scalar.test(LESS, number(5), sum)), numbers(2)))
        .isInstanceOf(EngineException.class)
        .hasMessageMatching("(?i).*overflow.*");
    assertThat(rows(NUMBERS, numbers(2))).containsExactly("0", "1");
  }

  @Test
  void widensDecimalsThatOutgrow64Bits() throws EngineException {
    ValueType type = new ValueType.Decimal(15, 2);
    Scalar large = Scalar.of(new Constant(type, new BigDecimal("9999999999999.99")));
    Scalar product = Scalar.call(MULTIPLY, new ValueType.Decimal(31, 4), N.cast(type), large);
    Request narrow = request(NUMBERS.project(List.of(product)), numbers(100_001));
    Request wide = narrow.with(Tactic.CAUTIOUS);

    assertThatThrownBy(() -> rows(narrow)).isInstanceOf(EngineException.class);
    assertThat(Engine.takesShortcuts(narrow)).isTrue();
    assertThat(Engine.takesShortcuts(wide)).isFalse();
    assertThat(rows(wide)).hasSize(100_001).endsWith("999999999999999000.0000");
  }

  @Test
  void keepsWhatAnInputThrew() {
    RuntimeException lost = new IllegalStateException("the input is gone");
    Iterable<ArrowRecordBatch> broken =
        () ->
            Stream.<ArrowRecordBatch>generate(
                    () -> {
                      throw lost;
                    })
                .iterator();
    assertThatThrownBy(() -> rows(NUMBERS, new Input.Batches(NUMBERS.types(), broken, 1, 8)))
        .isInstanceOf(EngineException.class)
        .hasCauseReference(lost);
  }

  @ParameterizedTest
  @EnumSource(Request.Cores.class)
  void computesOnlyWhatIsPulledAndLeavesItToTheTaker(Request.Cores cores) throws EngineException {
    Request endless =
        new Request(
            NUMBERS.toPlan(),
            List.of(numbers(1L << 60)),
            List.of(),
            cores,
            Tactic.OPTIMISTIC,
            MEMORY_BYTES,
            BATCH_ROWS,
            () -> false);
    VectorSchemaRoot first;
    try (ResultStream result = engine.start(endless);
        ResultStream other = engine.start(endless)) {
      first = result.next();
      other.next().close();
      result.next().close();
    }

    try (first) {
      assertThat(first.getRowCount()).isEqualTo(BATCH_ROWS);
      assertThat(((BigIntVector) first.getVector(0)).get(BATCH_ROWS - 1)).isNotNegative();
    }
    assertThat(rows(NUMBERS, numbers(2))).containsExactly("0", "1");
  }

  @Test
  void freesInputsThatItNeverReads() throws EngineException {
    Relation other = Relation.read(1, NUMBERS.types());
    Relation joined =
        NUMBERS.join(
            JoinRel.JoinType.JOIN_TYPE_INNER,
            other,
            Scalar.test(EQUAL, N, Scalar.field(1, Simple.INT64)));
    assertThat(rows(joined, numbers(0), numbers(1_000_000))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'); DROP TABLE t; --",
        "a\\'b",
        "nul\0inside",
        "$$ /* \"",
        "a\u00a0b\u2003",
        "😀\r\n",
        ""
      })
  void takesLiteralsAsText(String text) throws EngineException {
    Relation literal = NUMBERS.project(List.of(Scalar.of(new Constant(Simple.STRING, text))));
    assertThat(rows(literal, numbers(1))).containsExactly(text);
  }

  @Test
  void refusesTextThatIsNotUtf8() {
    // Together the two values are one valid character.
    Iterable<ArrowRecordBatch> halves =
        () ->
            Stream.of(0)
                .map(
                    unused -> {
                      VarCharVector text = new VarCharVector("s", engine.allocator());
                      text.setSafe(0, new byte[] {(byte) 0xC3});
                      text.setSafe(1, new byte[] {(byte) 0xA9});
                      return batchOf(text, 2);
                    })
                .iterator();
    Relation strings = Relation.read(0, List.of(Simple.STRING));
    assertThatThrownBy(() -> rows(strings, new Input.Batches(strings.types(), halves, 2, 8)))
        .isInstanceOf(EngineException.class)
        .hasMessage("a string is not valid UTF-8");
  }

  @Test
  void runsTheDeepestPlanThatItAccepts() throws EngineException {
    Scalar deep = N;
    while (deep.depth() < Scalar.MAX_DEPTH) {
      deep = Scalar.call(ADD, Simple.INT64, deep, number(1));
    }
    Relation plan = NUMBERS;
    for (int level = 0; level < 199; level++) {
      plan = plan.project(List.of(deep));
    }
    assertThat(new EncodedPlan(plan.toPlan()).decode().getRelationsCount()).isOne();
    assertThat(rows(plan, numbers(1)))
        .containsExactly(Integer.toString(199 * (Scalar.MAX_DEPTH - 1)));

    Relation deeper = plan.project(List.of(deep));
    assertThatThrownBy(() -> rows(deeper, numbers(1)))
        .isInstanceOf(UnsupportedPlanException.class)
        .hasMessage("a plan nested more than 200 deep");
  }

  @Test
  void neverFetchesExtensions() throws SQLException {
    try (Instance instance = new Instance(1, Optional.empty());
        var connection = instance.connect();
        Statement statement = connection.createStatement();
        ResultSet settings =
            statement.executeQuery(
                "SELECT current_setting('autoinstall_known_extensions')"
                    + " OR current_setting('autoload_known_extensions')")) {
      assertThat(settings.next()).isTrue();
      assertThat(settings.getBoolean(1)).isFalse();
    }
  }

  private static Relation descending(Relation relation) {
    return relation.sort(
        List.of(
            new Relation.SortKey(relation.field(0), SortDirection.SORT_DIRECTION_DESC_NULLS_LAST)));
  }

  private static List<OperatorProfile> flatten(OperatorProfile operator) {
    List<OperatorProfile> all = new ArrayList<>(List.of(operator));
    operator.inputs().forEach(input -> all.addAll(flatten(input)));
    return all;
  }
}
