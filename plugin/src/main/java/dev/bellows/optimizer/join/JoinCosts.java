package dev.bellows.optimizer.join;

import dev.bellows.interop.Scala;
import dev.bellows.optimizer.estimate.ColumnEstimate;
import dev.bellows.optimizer.estimate.Equality;
import dev.bellows.optimizer.estimate.Estimator;
import dev.bellows.settings.OptimizerSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * The size and the cost of any join within a graph. The unit is one row looked up in a hash table.
 */
final class JoinCosts {
  private static final double BUILT_ROW = 3;
  private static final double SHUFFLED_ROW = 3;
  private static final double SHUFFLED_BYTE = 0.125;

  /** Scheduling one more stage. */
  private static final double STAGE = 200_000;

  private record Key(long inputs, ColumnEstimate values) {}

  /** {@code left} and {@code right} are the sides of an equality, and otherwise null. */
  private record Test(long inputs, double kept, @Nullable Key left, @Nullable Key right) {}

  /** A column is carried until all of {@code neededBy} are joined. */
  private record Carried(long input, long neededBy, int bytes) {}

  private final JoinGraph graph;
  private final Estimator estimator;
  private final SQLConf conf = SQLConf.get();
  private final long broadcastBytes = conf.autoBroadcastJoinThreshold();
  private final boolean adaptive = conf.adaptiveExecutionEnabled();
  private final double stage = Math.min(STAGE, 2.0 * OptimizerSettings.minRows(conf));
  private final List<List<Key>> equalKeys;
  private final List<Test> tests;
  private final List<Carried> carried = new ArrayList<>();
  private final Map<Long, Integer> rowBytes = new HashMap<>();
  private long smallToSpark;

  /** {@code wanted} are the columns that are used above the joins. */
  JoinCosts(JoinGraph graph, AttributeSet wanted, Estimator estimator) {
    this.graph = graph;
    this.estimator = estimator;
    equalKeys =
        graph.equalColumns().stream()
            .map(group -> group.stream().map(member -> key(member.column())).toList())
            .toList();
    tests = graph.clauses().stream().map(this::test).toList();
    for (int i = 0; i < graph.inputs().size(); i++) {
      LogicalPlan input = graph.inputs().get(i);
      smallToSpark |= input.stats().sizeInBytes().toDouble() <= broadcastBytes ? 1L << i : 0;
      for (Attribute column : Scala.list(input.outputSet())) {
        carried.add(
            new Carried(
                1L << i,
                wanted.contains(column) ? -1 : neededBy(column),
                column.dataType().defaultSize()));
      }
    }
  }

  JoinTree input(int number) {
    return tree(1L << number, estimator.rows(graph.inputs().get(number)), 0, List.of());
  }

  /** Whether Spark broadcasts it without running it first. */
  boolean isSmallToSpark(JoinTree tree) {
    return tree.sides().isEmpty() && (tree.inputs() & smallToSpark) != 0;
  }

  /** Whether an equality links the two, so that their join is no cross join. */
  boolean areLinked(JoinTree one, JoinTree other) {
    return !equalities(one, other).isEmpty();
  }

  JoinTree join(JoinTree one, JoinTree other) {
    double rows = one.rows() * other.rows() * Estimator.keptByClauses(equalities(one, other));
    for (Test test : tests) {
      if (JoinGraph.spans(test.inputs(), one.inputs(), other.inputs())
          && !isEquality(test, one, other)) {
        rows *= test.kept();
      }
    }
    JoinTree large = one.bytes() >= other.bytes() ? one : other;
    JoinTree small = one.bytes() >= other.bytes() ? other : one;
    double cost = one.cost() + other.cost() + large.rows() + BUILT_ROW * small.rows() + rows / 2;
    if (!isSmallToSpark(small) && !isSmallToSpark(large)) {
      // AQE broadcasts a side that turns out small, once that is shuffled.
      cost += shuffle(small) + (adaptive && small.bytes() <= broadcastBytes ? 0 : shuffle(large));
    }
    return tree(one.inputs() | other.inputs(), Math.max(1, rows), cost, List.of(large, small));
  }

  private double shuffle(JoinTree side) {
    return stage + SHUFFLED_ROW * side.rows() + SHUFFLED_BYTE * side.bytes();
  }

  private JoinTree tree(long inputs, double rows, double cost, List<JoinTree> sides) {
    int width =
        rowBytes.computeIfAbsent(
            inputs,
            same ->
                Long.BYTES
                    + carried.stream()
                        .filter(
                            column ->
                                (column.input() & inputs) != 0
                                    && (column.neededBy() & ~inputs) != 0)
                        .mapToInt(column -> Math.max(Long.BYTES, column.bytes()))
                        .sum());
    return new JoinTree(inputs, rows, rows * width, cost, sides);
  }

  /** The share of all pairs of rows that each equality between the two keeps. */
  private List<Double> equalities(JoinTree one, JoinTree other) {
    List<Double> shares = new ArrayList<>();
    for (List<Key> group : equalKeys) {
      ColumnEstimate left = fewestValues(group, one);
      ColumnEstimate right = left == null ? null : fewestValues(group, other);
      if (left != null && right != null) {
        shares.add(1 / ColumnEstimate.domain(left, right));
      }
    }
    for (Test test : tests) {
      if (isEquality(test, one, other)) {
        shares.add(test.kept());
      }
    }
    return shares;
  }

  private static @Nullable ColumnEstimate fewestValues(List<Key> group, JoinTree side) {
    ColumnEstimate fewest = null;
    for (Key key : group) {
      if (isIn(key, side) && (fewest == null || key.values().distinct() < fewest.distinct())) {
        fewest = key.values();
      }
    }
    return fewest == null ? null : fewest.atMost(side.rows());
  }

  private static boolean isEquality(Test test, JoinTree one, JoinTree other) {
    return (isIn(test.left(), one) && isIn(test.right(), other))
        || (isIn(test.left(), other) && isIn(test.right(), one));
  }

  private static boolean isIn(@Nullable Key key, JoinTree side) {
    return key != null && (key.inputs() & ~side.inputs()) == 0;
  }

  private Key key(Expression value) {
    long inputs = graph.inputsOf(value);
    return new Key(
        inputs, estimator.values(graph.inputs().get(Long.numberOfTrailingZeros(inputs)), value));
  }

  private Test test(JoinGraph.Clause clause) {
    Optional<Equality> equality = Equality.of(clause.condition());
    if (equality.isEmpty()) {
      return new Test(clause.inputs(), 0.5, null, null);
    }
    Key left = key(equality.get().left());
    Key right = key(equality.get().right());
    return new Test(
        clause.inputs(), 1 / ColumnEstimate.domain(left.values(), right.values()), left, right);
  }

  private long neededBy(Attribute column) {
    long inputs = 0;
    for (List<JoinGraph.Member> group : graph.equalColumns()) {
      if (group.stream().anyMatch(member -> member.column().exprId().equals(column.exprId()))) {
        inputs |= group.stream().mapToLong(JoinGraph.Member::input).sum();
      }
    }
    for (JoinGraph.Clause clause : graph.clauses()) {
      inputs |= clause.condition().references().contains(column) ? clause.inputs() : 0;
    }
    return inputs;
  }
}
