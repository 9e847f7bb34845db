package dev.bellows.scan;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import com.google.common.collect.Lists;
import dev.bellows.LocalSpark;
import dev.bellows.offload.PlanReport;
import dev.bellows.settings.Switch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Apache's files from many writers, in the shared folder, read whole and under filters at their own
 * values. With {@code -Dlong} every value is looked up, and otherwise a few of each column.
 */
class ParquetCasesTest {
  /** Tests run in the module's folder. */
  private static final Path FOLDER = Path.of("..", "..", "shared", "parquet");

  private static final boolean LONG = Boolean.getBoolean("long");
  private static final int SAMPLED_VALUES = LONG ? 20 : 1;
  private static final int FILTERS_PER_QUERY = 40;

  /** Each filter must reach a scan of its own. */
  private static final Map<String, String> APART = Map.of(Switch.SCAN_ONCE.key(), "false");

  private static final Set<String> REPLAYED = new TreeSet<>();
  private static int filtersRun;
  private static int filtersNative;

  private record Column(String name, DataType type) {}

  /** {@code rows} pass it, of those that Spark reads with no filter. */
  private record Filter(String condition, long rows) {}

  static List<String> files() throws IOException {
    try (Stream<Path> all = Files.list(FOLDER)) {
      return all.map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".parquet"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void givesSparksAnswers(String name) {
    Path file = FOLDER.resolve(name).toAbsolutePath().normalize();
    // Bellows has no part in finding the schema.
    if (catchException(() -> LocalSpark.view("sample", file)) != null) {
      return;
    }
    List<Column> columns = columnsOf(spark().table("sample").schema(), "");
    assertThatQuery("SELECT count(*) FROM sample").agrees(outcome -> {});
    if (!isReadAlike(columns)) {
      columns = columns.stream().filter(column -> isReadAlike(List.of(column))).toList();
    }
    List<Column> simple =
        columns.stream().filter(column -> column.type() instanceof AtomicType).toList();
    if (simple.isEmpty()) {
      return;
    }
    InternalRow[] rows =
        LocalSpark.with(
            LocalSpark.PLAIN,
            () -> spark().sql(select(simple)).queryExecution().executedPlan().executeCollect());
    Random random = new Random(name.hashCode());
    List<Filter> filters = new ArrayList<>();
    for (int i = 0; i < simple.size(); i++) {
      filters.addAll(filters(simple.get(i), i, rows, random));
    }
    Lists.partition(filters, FILTERS_PER_QUERY).forEach(some -> check(name, some));
  }

  @AfterAll
  static void mostRanNatively() {
    System.out.printf(
        "Parquet files: %d of %d filters ran natively; not those on %s%n",
        filtersNative, filtersRun, REPLAYED);
    assertThat(filtersNative).isGreaterThan(filtersRun * 3 / 4);
  }

  /** The fields of structs count as columns. */
  private static List<Column> columnsOf(StructType struct, String prefix) {
    List<Column> columns = new ArrayList<>();
    for (StructField field : struct.fields()) {
      String name = prefix + QuotingUtils.quoteIdentifier(field.name());
      columns.addAll(
          field.dataType() instanceof StructType inner
              ? columnsOf(inner, name + ".")
              : List.of(new Column(name, field.dataType())));
    }
    return columns;
  }

  /** False if both refuse them. As text, since Java's times do not hold all of Spark's. */
  private static boolean isReadAlike(List<Column> columns) {
    String values =
        columns.stream().map(column -> "string(" + column.name() + ")").collect(joining(", "));
    String query = "SELECT " + values + " FROM sample";
    List<String> errors = new ArrayList<>();
    assertThatQuery(query).onlyIn(STAGED).inOrder().agrees(outcome -> errors.add(outcome.error()));
    return errors.stream().allMatch(String::isEmpty);
  }

  private static String select(List<Column> columns) {
    return columns.stream().map(Column::name).collect(joining(", ", "SELECT ", " FROM sample"));
  }

  private static List<Filter> filters(
      Column column, int position, InternalRow[] rows, Random random) {
    TreeMap<Object, Long> counts = new TreeMap<>(TypeUtils.getInterpretedOrdering(column.type()));
    long present = 0;
    for (InternalRow row : rows) {
      if (!row.isNullAt(position)) {
        counts.merge(row.get(position, column.type()), 1L, Long::sum);
        present++;
      }
    }
    List<Filter> filters = new ArrayList<>();
    filters.add(new Filter(column.name() + " IS NULL", rows.length - present));
    Set<Integer> sample = new TreeSet<>(List.of(0, counts.size() - 1));
    random.ints(SAMPLED_VALUES, 0, Math.max(1, counts.size())).forEach(sample::add);
    int rank = 0;
    long below = 0;
    for (Map.Entry<Object, Long> value : counts.entrySet()) {
      String literal = literal(value.getKey(), column.type());
      long equal = value.getValue();
      boolean sampled = sample.contains(rank++);
      if (sampled || LONG) {
        filters.add(new Filter(column.name() + " = " + literal, equal));
      }
      if (sampled && (LONG || random.nextBoolean())) {
        filters.add(new Filter(column.name() + " < " + literal, below));
        filters.add(new Filter(column.name() + " > " + literal, present - below - equal));
      }
      below += equal;
    }
    return filters;
  }

  private static String literal(Object value, DataType type) {
    if (value instanceof UTF8String text) {
      return "string(X'" + HexFormat.of().formatHex(text.getBytes()) + "')";
    }
    return type.equals(DataTypes.TimestampType)
        ? "timestamp_micros(" + value + ")"
        : new Literal(value, type).sql();
  }

  private static void check(String file, List<Filter> filters) {
    String query =
        IntStream.range(0, filters.size())
            .mapToObj(i -> count(i, filters.get(i)))
            .collect(joining(" UNION ALL "));
    Dataset<Row> result = spark().sql(query);
    List<Row> counts = LocalSpark.with(APART, result::collectAsList);
    assertThat(counts).hasSameSizeAs(filters);
    for (Row row : counts) {
      Filter filter = filters.get(row.getInt(0));
      if (row.getLong(1) != filter.rows()) {
        // Spark's own filter may be wrong, and then its answer will do.
        long sparks =
            LocalSpark.with(
                LocalSpark.PLAIN, () -> spark().sql(count(0, filter)).head().getLong(1));
        assertThat(row.getLong(1)).as("%s in %s", filter, file).isEqualTo(sparks);
      }
    }
    filtersRun += filters.size();
    if (PlanReport.of(result.queryExecution().executedPlan()).isFullyNative()) {
      filtersNative += filters.size();
    } else {
      REPLAYED.add(file);
    }
  }

  private static String count(int number, Filter filter) {
    return "SELECT " + number + ", count(*) FROM sample WHERE " + filter.condition();
  }
}
