package dev.bellows.cli.sql;

import dev.bellows.offload.PlanReport;
import dev.bellows.offload.SubstraitText;
import java.io.PrintWriter;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.VariableSubstitution;
import org.apache.spark.sql.types.StructType;

/** Runs a script's statements in order, and stops at the first that fails. */
public final class ScriptRunner {
  private final SparkSession spark;
  private final RunOptions options;
  private final PrintWriter out;
  private final PrintWriter err;

  /** Plans and comparisons are results, but they must not break CSV or JSON. */
  private final PrintWriter reports;

  private int differences;

  public ScriptRunner(SparkSession spark, RunOptions options, PrintWriter out, PrintWriter err) {
    this.spark = spark;
    this.options = options;
    this.out = out;
    this.err = err;
    this.reports = options.format() == OutputFormat.TABLE ? out : err;
  }

  /** Returns how many answers differed from plain Spark's. */
  public int run(Script script) {
    for (Script.Statement statement : script.statements()) {
      try {
        run(statement.sql());
      } catch (Exception e) { // Spark throws checked exceptions without declaring them.
        throw new SqlFailure(statement.place(), e);
      }
    }
    return differences;
  }

  private void run(String sql) {
    if (!isQuery(sql)) {
      runCommand(sql);
    } else if (options.compare() == RunOptions.Compare.NO) {
      Execution execution = Execution.of(() -> limited(spark.sql(sql)));
      printRows(execution);
      describe(execution);
    } else {
      compare(sql);
    }
  }

  /** Only a query can stand in parentheses, and only a query is safe to run twice. */
  private boolean isQuery(String sql) {
    try {
      String substituted = new VariableSubstitution().substitute(sql);
      spark.sessionState().sqlParser().parseQuery("(" + substituted + "\n)");
      return true;
    } catch (ParseException e) {
      return false;
    }
  }

  private void runCommand(String sql) {
    Execution execution = Execution.of(() -> spark.sql(sql));
    printRows(execution);
    // SET, SHOW and CREATE VIEW read no data, so there is nothing to say about how they ran.
    if (execution.plan().children().nonEmpty()) {
      describe(execution);
      if (options.compare() != RunOptions.Compare.NO) {
        err.println("Not compared: a statement that changes something runs only once.");
      }
    }
  }

  private void compare(String query) {
    if (options.compare() == RunOptions.Compare.WARM) {
      QueryComparison.warmUp(spark, query);
    }
    QueryComparison comparison = QueryComparison.run(spark, query);
    printRows(comparison.bellows());
    describe(comparison.bellows());
    reports.println(comparison.summary());
    if (comparison.difference().isPresent()) {
      differences++;
    }
  }

  /** One row more than is printed, to know whether any are left out. */
  private Dataset<Row> limited(Dataset<Row> query) {
    if (options.maxRows().isEmpty()) {
      return query;
    }
    return query.limit(options.maxRows().getAsInt() + 1);
  }

  private void printRows(Execution execution) {
    StructType schema = execution.dataset().schema();
    if (schema.isEmpty()) {
      return;
    }
    List<Row> rows = execution.rows();
    int shown = Math.min(rows.size(), options.maxRows().orElse(rows.size()));
    options.format().print(spark, schema, rows.subList(0, shown), out);
    if (shown < rows.size()) {
      err.println("There are more rows than the " + shown + " shown; see --max-rows.");
    }
  }

  private void describe(Execution execution) {
    if (options.explain()) {
      reports.println(execution.plan().toString().stripTrailing());
    }
    if (options.substrait()) {
      List<String> plans = SubstraitText.of(execution.plan());
      for (int i = 0; i < plans.size(); i++) {
        reports.println("\n# Substrait plan " + (i + 1) + " of " + plans.size());
        reports.println(plans.get(i));
      }
    }
    PlanReport report = PlanReport.of(execution.plan());
    err.println("Ran in " + execution.time() + ", " + where(report) + ".");
    report.rules().forEach(rule -> err.println("  Optimizer: " + rule));
    report.fallbacks().forEach(fallback -> err.println("  Stayed on Spark: " + fallback));
    report.callbacks().forEach(reason -> err.println("  Called Spark's code for " + reason));
    if (report.replays() > 0) {
      err.println("  Tasks replayed with Spark's operators: " + report.replays());
    }
  }

  private static String where(PlanReport report) {
    if (!report.hasNativeWork()) {
      return "on Spark";
    }
    if (!report.isFullyNative()) {
      return "partly native";
    }
    return report.callsSpark() ? "native, with calls to Spark's code" : "fully native";
  }
}
