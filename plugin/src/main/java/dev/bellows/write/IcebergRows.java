package dev.bellows.write;

import dev.bellows.interop.IcebergInternals;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Product;
import scala.Some;

/**
 * Where a write's query has the columns that its files store. From Spark 4.0 the query of a
 * copy-on-write change also gives an operation and metadata. Of those, only row lineage is stored,
 * and it is null for a new row.
 *
 * @param columns the place of each, or -1 if it was not found
 */
record IcebergRows(List<Integer> columns, List<Attribute> query, StructType stored) {
  private static final String PROJECTIONS =
      "org.apache.spark.sql.catalyst.util.ReplaceDataProjections";

  private static final List<String> LINEAGE = List.of("_row_id", "_last_updated_sequence_number");

  static IcebergRows of(SparkPlan plan, Write write) {
    StructType stored = IcebergInternals.field(write, "dsSchema");
    List<Attribute> query = Scala.list(plan.children().head().output());
    for (Object argument : IcebergWrites.arguments(plan)) {
      if (argument.getClass().getName().equals(PROJECTIONS)
          && ((Product) argument).productElement(1) instanceof Some<?> metadata) {
        List<Integer> columns = places(((Product) argument).productElement(0));
        List<String> names = List.of(((ProjectingInternalRow) metadata.get()).schema().names());
        for (String name : List.of(stored.names()).subList(columns.size(), stored.size())) {
          boolean isKnown = LINEAGE.contains(name) && names.contains(name);
          columns.add(isKnown ? places(metadata.get()).get(names.indexOf(name)) : -1);
        }
        return new IcebergRows(List.copyOf(columns), query, stored);
      }
    }
    return new IcebergRows(IntStream.range(0, query.size()).boxed().toList(), query, stored);
  }

  Optional<String> obstacle() {
    boolean fits =
        columns.size() == stored.size()
            && IntStream.range(0, stored.size()).allMatch(this::hasTheStoredType);
    return fits ? Optional.empty() : Optional.of("rows that lack a column of Iceberg's files");
  }

  /** An argument of the write's node, such that Spark hands on each row as it is. */
  static Object unsplit(Object argument) {
    if (!argument.getClass().getName().equals(PROJECTIONS)) {
      return argument;
    }
    try {
      return argument
          .getClass()
          .getConstructor(ProjectingInternalRow.class, Option.class)
          .newInstance(((Product) argument).productElement(0), Option.empty());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(PROJECTIONS, e);
    }
  }

  private boolean hasTheStoredType(int field) {
    int place = columns.get(field);
    return place >= 0
        && DataType.equalsStructurally(
            query.get(place).dataType(), stored.fields()[field].dataType(), true);
  }

  private static List<Integer> places(Object projection) {
    List<Integer> places = new ArrayList<>();
    Scala.stream(((ProjectingInternalRow) projection).colOrdinals())
        .forEach(place -> places.add((Integer) place));
    return places;
  }
}
