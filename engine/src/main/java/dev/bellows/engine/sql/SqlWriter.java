package dev.bellows.engine.sql;

import dev.bellows.engine.plan.Functions;
import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.Unnest;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.ExtensionSingleRel;
import io.substrait.proto.FetchRel;
import io.substrait.proto.FilterRel;
import io.substrait.proto.JoinRel;
import io.substrait.proto.Plan;
import io.substrait.proto.PlanRel;
import io.substrait.proto.ProjectRel;
import io.substrait.proto.ReadRel;
import io.substrait.proto.Rel;
import io.substrait.proto.SetRel;
import io.substrait.proto.SortField;
import io.substrait.proto.SortRel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells the relations of a Substrait plan as one DuckDB query. */
public final class SqlWriter {
  /** Far below the nesting at which DuckDB overruns a thread's stack and kills the process. */
  private static final int MAX_DEPTH = 200;

  /** Who picks the side of a join that goes into the hash table. */
  public enum BuildSide {
    /** This class, by the inputs' row counts. DuckDB takes any Arrow input for a single row. */
    SMALLER_INPUT,
    OPTIMIZER
  }

  /**
   * The query, and where it meets floating-point columns.
   *
   * @param steps statements to run first, which fill the temporary tables that it reads
   */
  public record Query(
      List<String> steps, String text, boolean readsParquetFloats, boolean hasFloatsInWindows) {}

  private final List<Input> inputs;
  private final Functions functions;
  private final Tactic tactic;
  private final BuildSide buildSide;
  private final ExpressionSql expressions;
  private final TimestampBounds bounds;
  private final List<Select> sharedTables = new ArrayList<>();
  private final List<String> steps = new ArrayList<>();
  private int names;
  private int depth;
  private boolean readsParquetFloats;
  private boolean hasFloatsInWindows;

  private SqlWriter(
      Plan plan, List<Input> inputs, Tactic tactic, BuildSide side, TimestampBounds bounds) {
    this.inputs = inputs;
    this.bounds = bounds;
    this.buildSide = side;
    this.tactic = tactic;
    functions = new Functions(plan);
    expressions = new ExpressionSql(functions, tactic, this::write);
  }

  public static Query write(Plan plan, List<Input> inputs, Tactic tactic, BuildSide side) {
    TimestampBounds bounds = new TimestampBounds();
    Query query = new SqlWriter(plan, inputs, tactic, side, bounds).query(plan);
    // A read is written before what uses its bounds.
    return bounds.areUseful()
        ? new SqlWriter(plan, inputs, tactic, side, bounds).query(plan)
        : query;
  }

  /** The plan's last tree is its root. Each earlier one is a result that later ones share. */
  private Query query(Plan plan) {
    int last = plan.getRelationsCount() - 1;
    for (PlanRel tree : plan.getRelationsList().subList(0, last)) {
      // The true size of a temporary table guides the joins that read it.
      Select rows = renamed(write(tree.getRel()));
      String table = "shared" + steps.size();
      steps.add("CREATE TEMPORARY TABLE " + table + " AS FROM " + rows.from());
      sharedTables.add(new Select(table, rows.columns(), List.of(), rows.rows()));
    }
    Select root = write(plan.getRelations(last).getRoot().getInput());
    List<String> results = new ArrayList<>();
    for (Sql column : root.columns()) {
      results.add(Sql.cast(column.text(), column.type()) + " AS r" + results.size());
    }
    String text = selectList(results) + " FROM " + root.from() + root.orderBy();
    return new Query(steps, text, readsParquetFloats, hasFloatsInWindows);
  }

  /** The name under which an Arrow input must be registered. */
  public static String streamName(int input) {
    return "input" + input;
  }

  /** SQL has no rows without columns, so such rows get a filler. */
  static String selectList(List<String> items) {
    return "SELECT " + (items.isEmpty() ? "true AS filler" : String.join(", ", items));
  }

  private Select write(Rel rel) {
    if (++depth > MAX_DEPTH) {
      throw new UnsupportedPlanException("a plan nested more than " + MAX_DEPTH + " deep");
    }
    Select select =
        switch (rel.getRelTypeCase()) {
          case READ ->
              rel.getRead().hasVirtualTable() ? values(rel.getRead()) : read(rel.getRead());
          case SET -> union(rel.getSet());
          case FILTER -> filter(rel.getFilter());
          case PROJECT -> project(rel.getProject());
          case AGGREGATE -> aggregate(rel.getAggregate());
          case JOIN -> join(rel.getJoin());
          case SORT -> sort(rel.getSort());
          case FETCH -> fetch(rel.getFetch());
          case REFERENCE -> renamed(sharedTables.get(rel.getReference().getSubtreeOrdinal()));
          case EXTENSION_SINGLE -> unnest(rel.getExtensionSingle());
          default -> throw new UnsupportedPlanException("relation " + rel.getRelTypeCase());
        };
    depth--;
    return select;
  }

  private Select read(ReadRel read) {
    int number = Integer.parseInt(read.getNamedTable().getNames(0));
    List<Sql> columns =
        read.getBaseSchema().getStruct().getTypesList().stream()
            .map(type -> storedColumn(ValueType.of(type)))
            .toList();
    Input input = inputs.get(number);
    String from;
    if (input instanceof Input.Parquet parquet) {
      readsParquetFloats |= columns.stream().anyMatch(column -> column.type().holdsFloats());
      from = "(" + ParquetSql.write(number, parquet.splits(), columns, bounds.areUseful()) + ")";
    } else {
      String aliases = columns.isEmpty() ? "" : "(" + Sql.join(", ", columns) + ")";
      from = streamName(number) + " AS stream" + number + aliases;
    }
    return new Select(from, columns, List.of(), input.rows());
  }

  private Select values(ReadRel read) {
    Sql column = storedColumn(ValueType.of(read.getBaseSchema().getStruct().getTypes(0)));
    List<Sql> rows =
        read.getVirtualTable().getExpressionsList().stream()
            .map(row -> expressions.write(row.getFields(0), List.of()))
            .toList();
    String from =
        "(VALUES (%s)) AS values_%s(%s)".formatted(Sql.join("), (", rows), column, column);
    return new Select(from, List.of(column), List.of(), rows.size());
  }

  private Select union(SetRel union) {
    if (union.getOp() != SetRel.SetOp.SET_OP_UNION_ALL) {
      throw new UnsupportedPlanException("set operation " + union.getOp());
    }
    List<Select> parts = union.getInputsList().stream().map(this::write).toList();
    List<Sql> columns =
        parts.get(0).columns().stream()
            .map(column -> Sql.computedColumn(names++, column.type()))
            .toList();
    List<String> queries = new ArrayList<>();
    for (Select part : parts) {
      List<String> items = new ArrayList<>();
      part.columns().forEach(column -> items.add(column + " AS " + columns.get(items.size())));
      queries.add(selectList(items) + " FROM " + part.from() + part.orderBy());
    }
    return new Select(
        "(" + unionAll(queries) + ")",
        columns,
        List.of(),
        parts.stream().mapToLong(Select::rows).sum());
  }

  /** Balanced, so that a thousand queries nest ten deep. */
  static String unionAll(List<String> queries) {
    int half = queries.size() / 2;
    return half == 0
        ? queries.get(0)
        : "(%s) UNION ALL (%s)"
            .formatted(
                unionAll(queries.subList(0, half)),
                unionAll(queries.subList(half, queries.size())));
  }

  private Select filter(FilterRel filter) {
    Optional<FirstRows> first =
        tactic == Tactic.OPTIMISTIC ? FirstRows.in(filter, functions) : Optional.empty();
    if (first.isPresent()) {
      Select rows = write(first.get().input());
      String table = "ranked" + steps.size();
      steps.add(FirstRows.store(rows, table));
      return append(
          first.get().of(rows, table, expressions), List.of(Sql.cast("1", ValueType.Simple.INT32)));
    }
    Select input = write(filter.getInput());
    Sql condition = expressions.write(filter.getCondition(), input.columns());
    bounds.note(condition.text(), input.columns());
    return input.with(" WHERE " + condition, input.rows());
  }

  private Select project(ProjectRel project) {
    Select input = write(project.getInput());
    int earlierWindows = expressions.windowsWritten();
    List<Sql> values =
        project.getExpressionsList().stream()
            .map(expression -> expressions.write(expression, input))
            .toList();
    hasFloatsInWindows |=
        expressions.windowsWritten() > earlierWindows
            && input.columns().stream().anyMatch(column -> column.type().holdsFloats());
    Select all = append(input, values);
    if (!project.getCommon().hasEmit()) {
      return all;
    }
    List<Sql> emitted =
        project.getCommon().getEmit().getOutputMappingList().stream()
            .map(all.columns()::get)
            .toList();
    return new Select(all.from(), emitted, all.order(), all.rows());
  }

  /** Over an ordered input it keeps the elements of each row together, and in order. */
  private Select unnest(ExtensionSingleRel unnest) {
    Select input = write(unnest.getInput());
    Sql list = input.columns().get(Unnest.column(unnest));
    List<Sql> values =
        List.of(
            new Sql("unnest(" + list + ")", ((ValueType.Sequence) list.type()).element()),
            Sql.cast("unnest(range(len(" + list + ")))", ValueType.Simple.INT32));
    if (input.order().isEmpty()) {
      return append(input, values);
    }
    Select all = append(withTiesBroken(input), values);
    return all.orderedBy(
        Select.Key.merge(all.order(), List.of(Select.Key.ascending(all.lastColumn()))));
  }

  /** In an order that has no ties, so that all who follow it see the rows alike. */
  private Select withTiesBroken(Select input) {
    Select numbered =
        append(
            input,
            List.of(
                new Sql("row_number() OVER (" + input.orderBy() + ")", ValueType.Simple.INT64)));
    return new Select(
        numbered.from(),
        input.columns(),
        List.of(Select.Key.ascending(numbered.lastColumn())),
        input.rows());
  }

  private Select aggregate(AggregateRel aggregate) {
    Select rows = write(aggregate.getInput());
    Select input =
        !rows.order().isEmpty() && expressions.mayBreakTiesApart(aggregate.getMeasuresList())
            ? withTiesBroken(rows)
            : rows;
    List<Sql> keys =
        aggregate.getGroupingExpressionsList().stream()
            .map(key -> expressions.write(key, input.columns()))
            .toList();
    List<Sql> values = new ArrayList<>(keys);
    for (AggregateRel.Measure measure : aggregate.getMeasuresList()) {
      values.add(expressions.write(measure, input));
    }
    List<String> items = new ArrayList<>();
    List<Sql> columns = values.stream().map(value -> define(value, items)).toList();
    String groups =
        keys.isEmpty()
            ? "()"
            : Stream.iterate(1, position -> position + 1)
                .limit(keys.size())
                .map(String::valueOf)
                .collect(Collectors.joining(", "));
    String from = "(" + selectList(items) + " FROM " + input.from() + " GROUP BY " + groups + ")";
    return new Select(from, columns, List.of(), keys.isEmpty() ? 1 : input.rows());
  }

  private Select join(JoinRel join) {
    Select left = write(join.getLeft());
    Select right = write(join.getRight());
    List<Sql> both = Stream.concat(left.columns().stream(), right.columns().stream()).toList();
    Sql condition = expressions.write(join.getExpression(), both);
    bounds.note(condition.text(), both);
    if (join.getType() == JoinRel.JoinType.JOIN_TYPE_LEFT_MARK) {
      String exists = "EXISTS (SELECT 1 FROM " + right.from() + " WHERE " + condition + ")";
      return append(left, List.of(new Sql(exists, ValueType.Simple.BOOLEAN)));
    }
    // DuckDB builds the side that is written on the right.
    boolean swap = buildSide == BuildSide.SMALLER_INPUT && left.rows() < right.rows();
    String keyword =
        switch (join.getType()) {
          case JOIN_TYPE_INNER -> "JOIN";
          case JOIN_TYPE_OUTER -> "FULL JOIN";
          case JOIN_TYPE_LEFT -> swap ? "RIGHT JOIN" : "LEFT JOIN";
          case JOIN_TYPE_RIGHT -> swap ? "LEFT JOIN" : "RIGHT JOIN";
          case JOIN_TYPE_LEFT_SEMI -> swap ? "JOIN BY (TYPE right_semi)" : "SEMI JOIN";
          case JOIN_TYPE_LEFT_ANTI -> swap ? "JOIN BY (TYPE right_anti)" : "ANTI JOIN";
          default -> throw new UnsupportedPlanException("join " + join.getType());
        };
    String from =
        "(FROM %s %s %s ON %s)"
            .formatted(
                (swap ? right : left).from(), keyword, (swap ? left : right).from(), condition);
    List<Select.Key> order = join.getRight().getRead().hasVirtualTable() ? left.order() : List.of();
    return Relation.keepsOnlyLeft(join.getType())
        ? new Select(from, left.columns(), order, left.rows())
        : new Select(from, both, order, Math.max(left.rows(), right.rows()));
  }

  private Select sort(SortRel sort) {
    Select input = write(sort.getInput());
    List<SortField> fields = sort.getSortsList();
    Select keyed =
        append(
            input,
            fields.stream().map(key -> expressions.write(key.getExpr(), input.columns())).toList());
    List<Select.Key> order = new ArrayList<>();
    for (SortField field : fields) {
      Sql column = keyed.columns().get(input.columns().size() + order.size());
      order.add(Select.Key.of(column, field.getDirection()));
    }
    return new Select(
        keyed.from(), input.columns(), Select.Key.merge(order, input.order()), input.rows());
  }

  private Select fetch(FetchRel fetch) {
    Select input = write(fetch.getInput());
    String offset = " OFFSET " + fetch.getOffsetExpr().getLiteral().getI64();
    if (!fetch.hasCountExpr()) {
      return input.with(input.orderBy() + offset, input.rows());
    }
    long count = fetch.getCountExpr().getLiteral().getI64();
    return input.with(input.orderBy() + " LIMIT " + count + offset, Math.min(count, input.rows()));
  }

  /** Adds values as columns. Those that already are columns add nothing to the query. */
  private Select append(Select input, List<Sql> values) {
    List<String> items = new ArrayList<>();
    List<Sql> columns = new ArrayList<>(input.columns());
    for (Sql value : values) {
      columns.add(value.isColumn() ? value : define(value, items));
    }
    String from =
        items.isEmpty()
            ? input.from()
            : "(SELECT *, " + String.join(", ", items) + " FROM " + input.from() + ")";
    return new Select(from, columns, input.order(), input.rows());
  }

  /** Leaves out the columns that are not in use, and gives the others names of their own. */
  private Select renamed(Select select) {
    List<String> items = new ArrayList<>();
    List<Sql> columns = new ArrayList<>();
    for (Sql column : select.columns()) {
      Sql name = storedColumn(column.type());
      columns.add(name);
      items.add(column + " AS " + name);
    }
    String from = "(" + selectList(items) + " FROM " + select.from() + ")";
    return new Select(from, columns, List.of(), select.rows());
  }

  private Sql define(Sql value, List<String> selectItems) {
    Sql column = Sql.computedColumn(names++, value.type());
    selectItems.add(value + " AS " + column);
    return column;
  }

  private Sql storedColumn(ValueType type) {
    return Sql.storedColumn(names++, type);
  }
}
