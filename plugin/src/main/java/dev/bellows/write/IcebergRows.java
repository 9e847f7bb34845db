package dev.bellows.write;

import dev.bellows.columnar.Types;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.util.WriteDeltaProjections;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.WriteDeltaExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Product;
import scala.Some;

/**
 * Where a write's query has the columns that its files store. The query of a merge-on-read change,
 * and from Spark 4.0 that of a copy-on-write one, also gives an operation and metadata. Of those,
 * only row lineage is stored, and it is null for a new row.
 *
 * @param columns the place of each, or -1 if it was not found
 */
record IcebergRows(List<Integer> columns, List<Attribute> query, StructType stored) {
  private static final String PROJECTIONS =
      "org.apache.spark.sql.catalyst.util.ReplaceDataProjections";

  private static final List<String> LINEAGE = List.of("_row_id", "_last_updated_sequence_number");

  static IcebergRows of(SparkPlan plan, Write write) {
    StructType stored = new IcebergWriteOptions(write).rowType();
    List<Attribute> query = Scala.list(plan.children().head().output());
    if (plan instanceof WriteDeltaExec change) {
      WriteDeltaProjections parts = change.projections();
      return of(parts.rowProjection().get(), parts.metadataProjection().get(), query, stored);
    }
    for (Object argument : IcebergWrites.arguments(plan)) {
      if (argument.getClass().getName().equals(PROJECTIONS)
          && ((Product) argument).productElement(0) instanceof ProjectingInternalRow row
          && ((Product) argument).productElement(1) instanceof Some<?> metadata) {
        return of(row, (ProjectingInternalRow) metadata.get(), query, stored);
      }
    }
    return new IcebergRows(IntStream.range(0, query.size()).boxed().toList(), query, stored);
  }

  private static IcebergRows of(
      ProjectingInternalRow row,
      ProjectingInternalRow metadata,
      List<Attribute> query,
      StructType stored) {
    List<Integer> columns = places(row);
    List<String> names = List.of(metadata.schema().names());
    for (String name : List.of(stored.names()).subList(columns.size(), stored.size())) {
      boolean isKnown = LINEAGE.contains(name) && names.contains(name);
      columns.add(isKnown ? places(metadata).get(names.indexOf(name)) : -1);
    }
    return new IcebergRows(List.copyOf(columns), query, stored);
  }

  /** Throws for a type that batches do not hold. */
  Optional<String> obstacle() {
    query.forEach(column -> Types.of(column.dataType()));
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

  static List<Integer> places(ProjectingInternalRow projection) {
    List<Integer> places = new ArrayList<>();
    // The type that colOrdinals() returns changed within Spark 3.5.
    Scala.stream((scala.collection.Seq<?>) projection.productElement(1))
        .forEach(place -> places.add((Integer) place));
    return places;
  }
}
