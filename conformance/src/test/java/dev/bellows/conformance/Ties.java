package dev.bellows.conformance;

import dev.bellows.benchmarks.answer.AnswerComparison;
import dev.bellows.benchmarks.answer.AnswerRow;
import dev.bellows.benchmarks.answer.Precision;
import dev.bellows.benchmarks.answer.QueryShape;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.classic.Dataset;

/**
 * Compares rows up to what a query leaves open: the order of ties, and which of them a LIMIT or
 * OFFSET keeps. Spark itself says which rows tie, so the sort keys need not be in the result.
 */
record Ties(Dataset<Row> query, Precision precision) {
  /** The query without its last LIMIT and OFFSET, and with its sort keys as further columns. */
  private record Uncut(LogicalPlan plan, List<NamedExpression> keys, int offset) {}

  Optional<String> difference(List<AnswerRow> spark, List<AnswerRow> bellows) {
    List<Integer> columns = IntStream.range(0, query.schema().size()).boxed().toList();
    Optional<String> inOrder =
        new AnswerComparison(columns, precision, Optional.empty()).difference(spark, bellows);
    if (inOrder.isEmpty() || spark.size() != bellows.size()) {
      return inOrder;
    }
    Uncut uncut = uncut(query.queryExecution().analyzed());
    if (uncut.keys().isEmpty() && inAnyOrder(spark, bellows, List.of()).isEmpty()) {
      return Optional.empty();
    }
    Outcome keyed =
        Sessions.onPlainSpark(
            query.sparkSession(),
            () ->
                Outcome.of(
                    () -> Dataset.ofRows(query.sparkSession(), uncut.plan()).collectAsList()));
    return keyed instanceof Outcome.Success all
            && all.rows().size() >= uncut.offset() + spark.size()
        ? tieByTie(spark, bellows, all.answer(), uncut.offset())
        : inOrder;
  }

  private Optional<String> tieByTie(
      List<AnswerRow> spark, List<AnswerRow> bellows, List<AnswerRow> keyed, int offset) {
    int width = query.schema().size();
    List<AnswerRow> rows = keyed.stream().map(row -> cells(row, 0, width)).toList();
    List<AnswerRow> keys =
        keyed.stream().map(row -> cells(row, width, row.cells().size())).toList();
    for (int start = 0, end = 0; start < keyed.size(); start = end) {
      while (end < keyed.size() && keys.get(end).equals(keys.get(start))) {
        end++;
      }
      int from = Math.max(start - offset, 0);
      int to = Math.min(end - offset, spark.size());
      if (from < to) {
        Optional<String> difference =
            inAnyOrder(
                spark.subList(from, to), bellows.subList(from, to), rows.subList(start, end));
        if (difference.isPresent()) {
          return Optional.of("in the ties from row " + (from + 1) + ", " + difference.get());
        }
      }
    }
    return Optional.empty();
  }

  private Optional<String> inAnyOrder(
      List<AnswerRow> spark, List<AnswerRow> bellows, List<AnswerRow> candidates) {
    return new AnswerComparison(List.of(), precision, Optional.of(candidates))
        .difference(spark, bellows);
  }

  private static AnswerRow cells(AnswerRow row, int from, int to) {
    return new AnswerRow(row.cells().subList(from, to));
  }

  private static Uncut uncut(LogicalPlan node) {
    if (!QueryShape.keepsOrder(node)) {
      return node instanceof Sort sort && sort.global()
          ? withKeys(sort)
          : new Uncut(node, List.of(), 0);
    }
    Uncut input = uncut(node.children().last());
    if (node instanceof Offset skip) {
      int offset = input.offset() + (Integer) skip.offsetExpr().eval(null);
      return new Uncut(input.plan(), input.keys(), offset);
    } else if (node instanceof WithCTE with) {
      return new Uncut(with.withNewPlan(input.plan()), input.keys(), input.offset());
    } else if (node instanceof Project project) {
      LogicalPlan plan = project(Scala.list(project.projectList()), input.keys(), input.plan());
      return new Uncut(plan, input.keys(), input.offset());
    }
    return input;
  }

  private static Uncut withKeys(Sort sort) {
    List<NamedExpression> keys = new ArrayList<>();
    Scala.list(sort.order())
        .forEach(key -> keys.add(Plans.alias(key.child(), "key", NamedExpression.newExprId())));
    return new Uncut(
        project(Scala.list(sort.output()), keys, sort),
        keys.stream().<NamedExpression>map(NamedExpression::toAttribute).toList(),
        0);
  }

  private static LogicalPlan project(
      List<? extends NamedExpression> columns, List<NamedExpression> keys, LogicalPlan input) {
    return new Project(Scala.seq(Stream.concat(columns.stream(), keys.stream()).toList()), input);
  }
}
