package dev.bellows.cli;

import dev.bellows.cli.sql.EmbeddedSpark;
import dev.bellows.cli.sql.OutputFormat;
import dev.bellows.cli.sql.ParquetTables;
import dev.bellows.cli.sql.RunOptions;
import dev.bellows.cli.sql.Script;
import dev.bellows.cli.sql.ScriptRunner;
import dev.bellows.command.Subcommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    sortOptions = false,
    description = "Run Spark SQL over Parquet files on an embedded Spark with Bellows.")
final class SqlCommand extends Subcommand {
  private static final int TABLE_ROWS = 100;

  @Parameters(arity = "0..1", paramLabel = "SQL", description = "Statements, separated by ';'.")
  @Nullable String text;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the statements from a UTF-8 file.")
  @Nullable Path file;

  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      description = "Make a Parquet file or folder a view. May be repeated.")
  Map<String, Path> tables = new LinkedHashMap<>();

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Make each Parquet file or subfolder in DIR a view. May be repeated.")
  List<Path> dataFolders = new ArrayList<>();

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      description = "A Spark or Bellows setting. May be repeated.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--compare",
      description = "Also run each query on plain Spark; report both times and any difference.")
  boolean compare;

  @Option(
      names = "--no-warm-up",
      description = "With --compare, leave out the untimed first run on each side.")
  boolean noWarmUp;

  @Option(names = "--explain", description = "Also print the plan that ran.")
  boolean explain;

  @Option(
      names = "--substrait",
      description = "With --explain, also print the Substrait plan of each fragment.")
  boolean substrait;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table, csv or json, which is one object a line (default: table).")
  OutputFormat format = OutputFormat.TABLE;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "Print at most N rows of a result (default: 100 in a table, otherwise all).")
  @Nullable Integer maxRows;

  @Override
  public Integer call() throws IOException {
    checkOptions();
    // Mistakes that need no Spark are found before it takes seconds to start.
    Script script = file != null ? Script.read(file) : Script.of(Objects.requireNonNull(text));
    ParquetTables views = ParquetTables.find(dataFolders, tables);

    SparkSession spark = EmbeddedSpark.start(settings);
    try {
      views.register(spark);
      int differences = new ScriptRunner(spark, runOptions(), out(), err()).run(script);
      if (differences > 0) {
        err().println("bellows: an answer differs from Spark's");
        return ExitCode.SOFTWARE;
      }
      return ExitCode.OK;
    } finally {
      spark.stop();
    }
  }

  private void checkOptions() {
    require(text != null || file != null, "give the SQL to run, or a file with --file");
    require(text == null || file == null, "give either SQL or --file, not both");
    require(explain || !substrait, "--substrait needs --explain");
    require(compare || !noWarmUp, "--no-warm-up needs --compare");
    require(
        maxRows == null || (maxRows >= 0 && maxRows < Integer.MAX_VALUE),
        "--max-rows must be from 0 to " + (Integer.MAX_VALUE - 1));
    tables.forEach(
        (name, path) ->
            require(
                !name.isEmpty() && !path.toString().isEmpty(),
                "--table needs both a name and a path, as in sales=data/sales"));
    require(
        !settings.containsKey("spark.driver.memory"),
        "spark.driver.memory cannot change a running JVM; set BELLOWS_JAVA_OPTS=-Xmx8g instead");
  }

  private RunOptions runOptions() {
    OptionalInt defaultRows =
        format == OutputFormat.TABLE ? OptionalInt.of(TABLE_ROWS) : OptionalInt.empty();
    RunOptions.Compare comparison = noWarmUp ? RunOptions.Compare.COLD : RunOptions.Compare.WARM;
    return new RunOptions(
        format,
        maxRows != null ? OptionalInt.of(maxRows) : defaultRows,
        compare ? comparison : RunOptions.Compare.NO,
        explain,
        substrait);
  }
}
