package dev.bellows.conformance.differential;

import dev.bellows.Bellows;
import dev.bellows.conformance.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.classic.SparkSession;

/** Small Parquet tables of one schema, whose keys are unique, repeated, skewed, null or missing. */
final class RuleTables {
  static final List<String> NAMES = List.of("r0", "r1", "r2", "r3", "r4");

  private final SparkSession session;
  private final Path root = Sessions.newFolder();

  RuleTables(SparkSession session, Choices choices) throws IOException {
    this.session = session;
    for (String name : NAMES) {
      write(name, SaveMode.Overwrite, choices.branch());
      if (!session.table(name).isEmpty()) {
        Bellows.buildIndex(session, root.resolve(name).toString(), "k", "s");
      }
    }
  }

  /** Leaves the table's index, and any stored result, behind the times. */
  void changeOne(Choices choices) {
    write(
        choices.of(NAMES),
        choices.percent(75) ? SaveMode.Append : SaveMode.Overwrite,
        choices.branch());
  }

  private void write(String name, SaveMode mode, Choices choices) {
    int number = NAMES.indexOf(name);
    int rows =
        mode == SaveMode.Append
            ? 20
            : number == 0 ? 3000 : choices.of(List.of(0, 3, 40, 40, 600, 600, 3000));
    String key =
        choices.of(
            "id",
            "id div 3",
            "if(id % 50 = 0, 7, id)",
            "if(id % 3 = 0, null, id)",
            "pmod(hash(id), 3000)",
            "id * 7 - 20");
    String sql =
        """
        select %s(%s) k, nullif(pmod(hash(id, %3$d), 600), 5) j, concat('s', nullif(pmod(hash(id, 1, %3$d), 900), 3)) s,
          nullif(pmod(hash(id, 2, %3$d), 10), 9) v, cast(pmod(hash(id, 3, %3$d), 2000) / 4 as decimal(9, 2)) d, int(id %% 4) p
        from range(0, %4$d, 1, %5$d)"""
            .formatted(
                number % 2 == 0 ? "int" : "bigint",
                key,
                choices.below(1000),
                rows,
                1 + choices.below(3));
    String folder = root.resolve(name).toString();
    Dataset<Row> data = session.sql(sql);
    Sessions.onPlainSpark(
        session,
        () -> {
          data.write()
              .mode(mode)
              .partitionBy(number == 3 ? new String[] {"p"} : new String[0])
              .parquet(folder);
          return folder;
        });
    session.read().schema(data.schema()).parquet(folder).createOrReplaceTempView(name);
  }
}
