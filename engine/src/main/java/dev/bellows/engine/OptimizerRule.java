package dev.bellows.engine;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.sql.SqlWriter;
import dev.bellows.engine.sql.SqlWriter.BuildSide;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each rule of DuckDB's optimizer, and when it may run. A rule that is not named here is off.
 *
 * <p>A rule must not compute a sub-plan twice: on several threads {@code first}, ties and
 * floating-point sums come out differently each time. It may fail on a row that the plan as written
 * would not reach, since a failure is replayed.
 */
enum OptimizerRule {
  /** Works within one expression. Arithmetic is spelled so that it cannot lose an overflow. */
  EXPRESSION_REWRITER(Use.ALWAYS),
  /** These two move filters, but none across a volatile callback or a limit. */
  FILTER_PULLUP(Use.ALWAYS),
  FILTER_PUSHDOWN(Use.ALWAYS),
  /** Drops work whose result is known to be empty. */
  EMPTY_RESULT_PULLUP(Use.ALWAYS),
  /** Joins with a long list of constants. */
  IN_CLAUSE(Use.ALWAYS),
  /** Makes a plain join of an {@code EXISTS}. */
  DELIMINATOR(Use.ALWAYS),
  /** Lets the join order see through projections, except those with a volatile callback. */
  PROJECTION_PULLUP(Use.ALWAYS),
  /** These two only drop columns. */
  UNUSED_COLUMNS(Use.ALWAYS),
  COLUMN_LIFETIME(Use.ALWAYS),
  /** These compute once what the plan holds twice. */
  DUPLICATE_GROUPS(Use.ALWAYS),
  COMMON_SUBEXPRESSIONS(Use.ALWAYS),
  COMMON_AGGREGATE(Use.ALWAYS),
  COMMON_SUBPLAN(Use.ALWAYS),
  AGGREGATE_REUSE(Use.ALWAYS),
  /** Moves a limit beneath a projection. */
  LIMIT_PUSHDOWN(Use.ALWAYS),
  /** Keeps a heap in place of a sort beneath a limit. */
  TOP_N(Use.ALWAYS),
  /** Orders the terms of a filter, unless one can fail. */
  REORDER_FILTER(Use.ALWAYS),
  /** Filters a scan by the keys in the very hash table that the join then probes. */
  JOIN_FILTER_PUSHDOWN(Use.ALWAYS),

  /** These three run each input once, in another order. */
  JOIN_ORDER(Use.WITH_ESTIMATES),
  BUILD_SIDE_PROBE_SIDE(Use.WITH_ESTIMATES),
  PARTIAL_AGGREGATE_PUSHDOWN(Use.WITH_ESTIMATES),

  /** Answers from the bounds of columns. */
  STATISTICS_PROPAGATION(Use.WITH_TRUE_BOUNDS),
  /** Reads first the row groups whose bounds are best for a top-N. */
  ROW_GROUP_PRUNER(Use.WITH_TRUE_BOUNDS),
  /** Copies an operator over a scan, but gives each copy other rows. */
  PARTITIONED_EXECUTION(Use.WITH_TRUE_BOUNDS),

  /** Reads a file twice, but chooses its rows once and finds them again by their numbers. */
  LATE_MATERIALIZATION(Use.ON_WHOLE_FILES),

  /** Takes the best rows of each group with one aggregate, which keeps each row whole. */
  TOP_N_WINDOW_ELIMINATION(Use.WITHOUT_FLOATS_IN_WINDOWS),

  /** Computes a window's input twice, and joins the copies. */
  WINDOW_SELF_JOIN(Use.NEVER),
  /** Copies the input of an {@code EXISTS} for each of its readers. */
  CTE_INLINING(Use.NEVER),
  /** Its casts keep join filters from reaching scans, which costs more than they save. */
  COMPRESSED_MATERIALIZATION(Use.NEVER),
  /** Spark has done these already. */
  JOIN_ELIMINATION(Use.NEVER),
  OUTER_JOIN_SIMPLIFICATION(Use.NEVER),
  AGGREGATE_FUNCTION_REWRITER(Use.NEVER),
  DISTINCT_AGGREGATE_REWRITE(Use.NEVER),
  GROUPING_SETS(Use.NEVER),
  /** These are for SQL, tables and extensions that Bellows does not use. */
  CTE_FILTER_PUSHER(Use.NEVER),
  MATERIALIZED_CTE(Use.NEVER),
  REGEX_RANGE(Use.NEVER),
  UNNEST_REWRITER(Use.NEVER),
  SAMPLING_PUSHDOWN(Use.NEVER),
  WINDOW_REWRITER(Use.NEVER),
  REMOTE_PUSHDOWN(Use.NEVER),
  EXTENSION(Use.NEVER),
  /** These have not been examined. */
  TYPE_PUSHDOWN(Use.NEVER),
  SCALAR_FN_PUSHDOWN(Use.NEVER),
  PROJECTION_PLACEMENT(Use.NEVER),
  REDUNDANT_ORDER_KEYS(Use.NEVER);

  private enum Use {
    ALWAYS,
    /** DuckDB takes any Arrow input for a single row. */
    WITH_ESTIMATES,
    /** Some writers leave NaN out of a column's bounds. */
    WITH_TRUE_BOUNDS,
    /** With a limit above a filter on row numbers, it ends in an internal error. */
    ON_WHOLE_FILES,
    /** It turns -0.0 into 0.0. */
    WITHOUT_FLOATS_IN_WINDOWS,
    NEVER
  }

  private final Use use;

  OptimizerRule(Use use) {
    this.use = use;
  }

  /** DuckDB's names of the rules that may run for this query. */
  static Set<String> allowed(List<Input> inputs, SqlWriter.Query query, BuildSide side) {
    return Stream.of(values())
        .filter(
            rule ->
                switch (rule.use) {
                  case ALWAYS -> true;
                  case WITH_ESTIMATES -> side == BuildSide.OPTIMIZER;
                  case WITH_TRUE_BOUNDS -> !query.readsParquetFloats();
                  case ON_WHOLE_FILES -> inputs.stream().noneMatch(OptimizerRule::usesRowNumbers);
                  case WITHOUT_FLOATS_IN_WINDOWS -> !query.hasFloatsInWindows();
                  case NEVER -> false;
                })
        .map(OptimizerRule::duckDbName)
        .collect(Collectors.toSet());
  }

  String duckDbName() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static boolean usesRowNumbers(Input input) {
    return input instanceof Input.Parquet parquet
        && parquet.splits().stream().anyMatch(ParquetSplit::usesRowNumbers);
  }
}
