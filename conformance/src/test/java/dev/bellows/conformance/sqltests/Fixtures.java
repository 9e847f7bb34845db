package dev.bellows.conformance.sqltests;

import dev.bellows.conformance.Sessions;
import dev.bellows.interop.Scala;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;

/** The tables and functions that the suite's files take for granted. */
final class Fixtures {
  private static final String WISCONSIN_COLUMNS =
      """
      unique1 INT, unique2 INT, two INT, four INT, ten INT, twenty INT, hundred INT, thousand INT,
      twothousand INT, fivethous INT, tenthous INT, odd INT, even INT,
      stringu1 STRING, stringu2 STRING, string4 STRING
      """;

  private final Path folder = Sessions.newFolder();
  private final Map<String, Function<SparkSession, Dataset<Row>>> tables;

  Fixtures(TestsJar jar) {
    tables =
        Map.of(
            "testdata",
            spark -> spark.sql("SELECT int(id) key, string(id) value FROM range(1, 101)"),
            "arraydata",
            spark ->
                spark.sql(
                    """
                    SELECT sequence(n, n + 2) arraycol, array(sequence(n, n + 2)) nestedarraycol
                    FROM VALUES 1, 2 t(n)
                    """),
            "mapdata",
            spark ->
                spark.sql(
                    """
                    SELECT map_from_entries(
                      transform(sequence(1, int(6 - id)), k -> (k, chr(96 + k) || id))) mapcol
                    FROM range(1, 6)
                    """),
            "aggtest",
            spark -> tabSeparated(spark, jar, "agg", "a INT, b FLOAT"),
            "onek",
            spark -> tabSeparated(spark, jar, "onek", WISCONSIN_COLUMNS),
            "tenk1",
            spark -> tabSeparated(spark, jar, "tenk", WISCONSIN_COLUMNS));
  }

  void addTo(SparkSession session, Script script) {
    String code = String.join("\n", script.statements()).toLowerCase(Locale.ROOT);
    tables.forEach(
        (name, rows) -> {
          if (Pattern.compile("\\b" + name + "\\b").matcher(code).find()) {
            Path files = folder.resolve(name);
            if (!Files.exists(files)) {
              rows.apply(session).coalesce(1).write().parquet(files.toString());
            }
            session.catalog().createTable(name, files.toString(), "parquet");
          }
        });
    addFunctions(session);
  }

  private static void addFunctions(SparkSession session) {
    UDF1<String, String> same = text -> text;
    UDF2<Boolean, Boolean, Boolean> differ = (a, b) -> (a == null || b == null) ? null : (a ^ b);
    session.udf().register("vol", same, DataTypes.StringType);
    session.udf().register("boolne", differ, DataTypes.BooleanType);
    FunctionRegistry registry = session.sessionState().functionRegistry();
    // udf takes any type, and sends it through a real UDF as text.
    registry.createOrReplaceTempFunction(
        "udf",
        arguments -> {
          Expression value = arguments.head();
          Expression text = new Cast(value, DataTypes.StringType, Option.empty());
          Expression call = builder(registry, "vol").apply(Scala.seq(List.of(text)));
          return new Cast(call, value.dataType(), Option.empty());
        },
        "java_udf");
    // Spark's udaf counts in pandas, which would need Python.
    registry.createOrReplaceTempFunction("udaf", builder(registry, "count"), "built-in");
  }

  private static Function1<Seq<Expression>, Expression> builder(
      FunctionRegistry registry, String name) {
    return registry.lookupFunctionBuilder(new FunctionIdentifier(name)).get();
  }

  private static Dataset<Row> tabSeparated(
      SparkSession spark, TestsJar jar, String name, String columns) {
    List<String> lines = jar.lines("test-data/postgresql/" + name + ".data");
    return spark
        .read()
        .option("sep", "\t")
        .schema(columns)
        .csv(spark.createDataset(lines, Encoders.STRING()));
  }
}
