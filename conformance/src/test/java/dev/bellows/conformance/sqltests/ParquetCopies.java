package dev.bellows.conformance.sqltests;

import dev.bellows.conformance.Plans;
import dev.bellows.conformance.Sessions;
import dev.bellows.interop.Scala;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.ResolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;
import scala.PartialFunction;

/** Makes a query read Parquet copies of its inline values, constant views and other tables. */
final class ParquetCopies {
  /** Equal rows may still differ in their names, or in the sign of a zero. */
  private record Source(LogicalPlan canonical, StructType schema, String text) {}

  private record Copy(Path folder, StructType schema) {}

  private final SparkSession session;
  private final Map<Source, Optional<Copy>> constants = new HashMap<>();

  ParquetCopies(SparkSession session) {
    this.session = session;
  }

  static boolean isParquet(LogicalPlan leaf) {
    return leaf instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files
        && files.fileFormat() instanceof ParquetFileFormat;
  }

  LogicalPlan rewrite(LogicalPlan analyzed) {
    return analyzed.transformDownWithSubqueries(
        PartialFunction.fromFunction(
            node -> copyOf(node).map(copy -> read(copy, node)).orElse(node)));
  }

  private Optional<Copy> copyOf(LogicalPlan node) {
    if (node.output().isEmpty()) {
      return Optional.empty();
    } else if (node instanceof LogicalRelation && !isParquet(node)) {
      return write(node);
    } else if (isConstant(node)) {
      String text = node instanceof LocalRelation values ? values.data().toString() : "";
      return constants.computeIfAbsent(
          new Source(node.canonicalized(), node.schema(), text), source -> write(node));
    }
    return Optional.empty();
  }

  private static boolean isConstant(LogicalPlan node) {
    return node instanceof LocalRelation
        || node instanceof ResolvedInlineTable
        || (node instanceof View
            && Plans.leaves(node).stream()
                .allMatch(leaf -> leaf instanceof OneRowRelation || leaf instanceof Range));
  }

  private Optional<Copy> write(LogicalPlan node) {
    String[] names =
        IntStream.range(0, node.output().size()).mapToObj(i -> "c" + i).toArray(String[]::new);
    Path folder = Sessions.newFolder().resolve("copy");
    try {
      return Sessions.onPlainSpark(
          session,
          () -> {
            var rows = Dataset.ofRows(session, node).toDF(names);
            rows.coalesce(1).write().parquet(folder.toString());
            return Optional.of(new Copy(folder, rows.schema()));
          });
    } catch (Exception e) {
      // Parquet lacks one of the types, or computing the rows fails. The query keeps its own.
      return Optional.empty();
    }
  }

  private LogicalPlan read(Copy copy, LogicalPlan original) {
    LogicalPlan scan =
        session
            .read()
            .schema(copy.schema())
            .parquet(copy.folder().toString())
            .queryExecution()
            .analyzed();
    List<Attribute> wanted = Scala.list(original.output());
    List<NamedExpression> columns =
        IntStream.range(0, wanted.size())
            .<NamedExpression>mapToObj(
                i ->
                    Plans.alias(
                        scan.output().apply(i), wanted.get(i).name(), wanted.get(i).exprId()))
            .toList();
    return new Project(Scala.seq(columns), scan);
  }
}
