package dev.bellows.cli;

import static dev.bellows.cli.Invocation.bellows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexCommandTest {
  @TempDir Path folder;

  @Test
  void buildsRefreshesAndDropsAnIndexThatQueriesUse() {
    Path table = folder.resolve("t");
    String lookUp = "select id + 1 from parquet.`%s` where id = 20".formatted(table);
    bellows(
            "sql",
            "create table t using parquet location '%s' as select id from range(0, 30, 1, 3)"
                .formatted(table))
        .succeeded();

    assertThat(bellows("index", "build", table, "--columns", "id").succeeded().out())
        .contains("on id covers 3 files, of which 3 were read");
    assertThat(bellows("sql", lookUp).succeeded().err()).contains("2 of 3 files are skipped");
    assertThat(bellows("index", "refresh", table).succeeded().out())
        .contains("of which 0 were read");
    assertThat(bellows("index", "drop", table).succeeded().out()).contains("Dropped");
    bellows("index", "build", table, "--columns", "nope").failed(1, "no column nope");
  }

  @Test
  void buildNeedsColumnsAndParquetFiles() {
    bellows("index", "build", folder).failed(2, "--columns");
    bellows("index", "build", folder, "--columns", "id").failed(1, "Parquet");
  }
}
