package dev.bellows.translate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.columnar.NestedTypes;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.scan.DeltaFeatures;
import dev.bellows.scan.FlatColumns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Keeps the page of what is supported equal to the code. {@code -Dbellows.updateDocs} writes it.
 */
class SupportTableTest {
  private static final Path PAGE = Path.of("..", "docs", "support.md");

  private static final List<String> TYPES =
      List.of(
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "decimal(38,18)",
          "string",
          "binary",
          "date",
          "timestamp",
          "timestamp_ntz",
          "struct<a:int>",
          "array<int>",
          "map<int,int>",
          "string collate UTF8_LCASE",
          "interval year to month",
          "interval day to second",
          "variant",
          "void");

  private static final String TEMPLATE =
      """
      # What the engine runs

      This page is generated from the code by `mvn test -Dtest=SupportTableTest -Dbellows.updateDocs -Dsurefire.failIfNoSpecifiedTests=false`.
      [Running the plug-in](plugin.md#what-runs-natively) says what happens to everything else.

      ## Operators

      %s

      ## Tables

      | Read natively | Parquet folders | [Iceberg](deploying.md#iceberg) | [Delta](deploying.md#delta) |
      |---|---|---|---|
      | Columns are found by | Name or field id | Field id or name mapping | Name, or column mapping by name or id |
      | Files are skipped by | Partitions; a Bloom filter index | Partitions; statistics | Partitions; statistics |
      | Dynamic filters skip | Partitions | Files, from 16 | Files, from 64 or from 256 MiB |
      | Deleted rows | | Position deletes, deletion vectors, equality deletes | Deletion vectors |
      | Widened types | yes | yes | yes |
      | Default values | no | yes | Are stored in the files |
      | A row's file and position | `_metadata`, `input_file_name()` | `_file`, `_pos`, `_spec_id`, `_partition`, `_deleted`, `input_file_name()` | `_metadata`, `input_file_name()` |
      | Row ids | | `_row_id`, `_last_updated_sequence_number` | `_metadata.row_id`, `_metadata.row_commit_version` |
      | Time travel | | yes | yes |

      A Delta table may have any writer feature, and these reader features:

      %s

      ## Types

      Every type here passes through joins, sorts, windows and shuffles. Where the engine does not compute with a type, Spark's code does.

      | Type | Read from Parquet | As a key to group or join by | As a key to sort by | Computed with |
      |---|---|---|---|---|
      %s

      ## Aggregates

      They also work over windows, [with some limits](plugin.md#aggregates).

      %s

      ## Window functions

      %s

      ## Expressions

      The engine computes these in the forms in which it is exact, and calls Spark's code for the other forms.

      %s

      These have a [kernel](architecture.md#kernels), which leaves unusual rows and forms to Spark's code.

      %s

      The engine also looks into columns of arrays, maps and structs, with constant positions and keys:

      %s
      """;

  @Test
  @Tag("only-4.1") // The page has the names that Spark 4.1 gives its functions.
  void isUpToDate() throws IOException {
    String page =
        TEMPLATE.formatted(
            list(Operators.KINDS.stream().map(kind -> kind.getSimpleName().replace("Exec", ""))),
            list(DeltaFeatures.READ.stream()),
            TYPES.stream().map(SupportTableTest::row).collect(Collectors.joining("\n")),
            list(AggregateTable.entries().stream().flatMap(entry -> entry.names().stream())),
            functions(Windows.kinds()),
            entries(FunctionEntry::hasEngineForm),
            entries(FunctionEntry::hasKernel),
            functions(Extractions.kinds()));
    if (Boolean.getBoolean("bellows.updateDocs")) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).hasContent(page);
  }

  private static String row(String name) {
    DataType type = DataType.fromDDL(name);
    return Stream.of(
            isRead(type),
            Types.isComparable(type) || NestedTypes.equalsByBytes(type),
            Types.isComparable(type),
            Types.isPlain(type))
        .map(yes -> yes ? "yes" : "no")
        .collect(Collectors.joining(" | ", "| `" + name + "` | ", " |"));
  }

  private static boolean isRead(DataType type) {
    try {
      return !FlatColumns.of(type).isEmpty();
    } catch (UnsupportedPlanException e) {
      return false;
    }
  }

  private static String entries(Predicate<FunctionEntry<?>> test) {
    return list(
        FunctionTable.entries().stream()
            .filter(test)
            .flatMap(
                entry ->
                    entry.names().isEmpty()
                        ? sqlNames(entry.kind().stream().collect(Collectors.toSet()))
                        : entry.names().stream()));
  }

  private static String functions(Set<Class<?>> kinds) {
    return list(sqlNames(kinds));
  }

  /** By their names in SQL, or else by Spark's class. */
  private static Stream<String> sqlNames(Set<Class<?>> kinds) {
    Map<String, List<String>> names =
        Scala.list(FunctionRegistry.expressions()).stream()
            .collect(
                Collectors.groupingBy(
                    entry -> entry._2()._1().getClassName(),
                    Collectors.mapping(entry -> entry._1(), Collectors.toList())));
    // Every name of a type is also one for a cast.
    names.put(Cast.class.getName(), List.of("cast"));
    return kinds.stream()
        .flatMap(
            kind -> names.getOrDefault(kind.getName(), List.of(kind.getSimpleName())).stream());
  }

  private static String list(Stream<String> names) {
    return names
        .distinct()
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .map(name -> "`" + name + "`")
        .collect(Collectors.joining(", "));
  }
}
