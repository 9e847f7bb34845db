package dev.bellows.change;

import dev.bellows.submit.SparkHome;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Tag("delta")
@Tag("iceberg")
@Tag("only-4.1")
class LostExecutorIT {
  @Test
  void tablesAreRightThoughExecutorsDieAsTheyWrite(@TempDir Path folder) throws Exception {
    Path build = Path.of(System.getProperty("build"));
    new SparkHome(folder.resolve("home"), build.resolve("test-classes").toString())
        .submit(
            "local-cluster[1,2,1024]",
            build.resolve("bellows.jar"),
            LostExecutorJob.class,
            folder.resolve("doomed"),
            "--conf",
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1");
  }
}
