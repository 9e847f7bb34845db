package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/** Changes twin tables on a cluster. In each command with Bellows, the executor halts once. */
public final class LostExecutorJob {
  private LostExecutorJob() {}

  /** The argument names a file. An executor that deletes it halts. */
  public static void main(String[] arguments) throws IOException {
    String doomed = arguments[0];
    Twins.startSpark(LocalSpark.conf().setMaster(new SparkConf().get("spark.master")));
    try {
      LocalSpark.table("source", "SELECT id, md5(string(id)) AS s FROM range(0, 80000, 1, 2)");
      UserDefinedFunction halts =
          functions.udf(
              (UDF1<Long, Long>)
                  id -> {
                    if (id == 79_000
                        && SQLConf.get()
                            .getConfString("spark.bellows.enabled", "true")
                            .equals("true")
                        && new File(doomed).delete()) {
                      Runtime.getRuntime().halt(1);
                    }
                    return id;
                  },
              DataTypes.LongType);
      // With the second, a task has written earlier batches when it comes to the row.
      spark().udf().register("halts", halts);
      spark().udf().register("halts_late", halts.asNondeterministic());
      for (TableFormat format : List.of(new DeltaTables(), new IcebergTables())) {
        Twins twins = new Twins(format, "(id BIGINT, s STRING) USING %s", false);
        for (String command :
            List.of(
                "INSERT INTO %s SELECT halts_late(id), s FROM source",
                "MERGE INTO %s t USING (SELECT id * 1000 AS id FROM source WHERE id < 200) c ON t.id = c.id"
                    + " WHEN MATCHED THEN UPDATE SET s = string(halts(c.id)) WHEN NOT MATCHED THEN INSERT (id, s) VALUES (c.id, 'new')")) {
          Files.createFile(Path.of(doomed));
          twins.succeed(command);
          assertThat(Path.of(doomed)).as("a halt in " + command).doesNotExist();
        }
      }
    } finally {
      LocalSpark.stop();
    }
  }
}
