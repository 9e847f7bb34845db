package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.AtomicDouble;
import dev.bellows.benchmarks.report.MarkdownReport;
import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.BenchmarkResult;
import dev.bellows.benchmarks.run.BenchmarkRunner;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.suite.Storage;
import dev.bellows.benchmarks.suite.SuiteData;
import dev.bellows.benchmarks.tpch.Tpch;
import dev.bellows.servers.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TPC-H from an S3 server on loopback, with the bytes that it sends. Run it by its name. */
class S3Benchmark {
  private static final Path DATA = Path.of(System.getProperty("data", "../target/data"));
  private static final double SCALE = Double.parseDouble(System.getProperty("scale", "10"));

  record Bucket(String endpoint) implements Storage {
    @Override
    public String title() {
      return "S3";
    }

    @Override
    public Map<String, String> settings() {
      return S3Server.sparkSettings(endpoint);
    }

    @Override
    public void load(SparkSession spark, SuiteData data) throws IOException {
      Configuration hadoop = spark.sparkContext().hadoopConfiguration();
      for (String table : data.suite().tableNames()) {
        var target = new org.apache.hadoop.fs.Path(url(data, table));
        FileUtil.copy(
            data.folder(table).toFile(),
            target.getFileSystem(hadoop),
            target,
            /* deleteSource= */ false,
            hadoop);
      }
    }

    @Override
    public void registerViews(SparkSession spark, SuiteData data) {
      for (String table : data.suite().tableNames()) {
        spark.read().parquet(url(data, table)).createOrReplaceTempView(table);
      }
    }

    private static String url(SuiteData data, String table) {
      return "s3a://" + S3Server.BUCKET + "/" + data.directory().getFileName() + "/" + table;
    }
  }

  @Test
  void runsTpch(@TempDir Path folder) throws IOException {
    Tpch suite = new Tpch();
    try (S3Server server = new S3Server(folder)) {
      server.createBucket();
      Benchmark benchmark =
          new Benchmark(
              SuiteData.under(DATA, suite, SCALE),
              Optional.of(SuiteData.under(DATA, suite, 0.1)),
              List.of(Contender.SPARK, Contender.BELLOWS, Contender.BELLOWS_UNFUSED),
              suite.queries(),
              new Resources(
                  2, 14 * 1024, 4 * 1024, 16, 0, new Bucket("http://127.0.0.1:" + server.port())));
      Map<String, Double> sent = new LinkedHashMap<>();
      AtomicDouble total = new AtomicDouble();

      BenchmarkResult result =
          BenchmarkRunner.run(
              benchmark,
              Path.of("target", "s3-logs"),
              step -> {
                System.out.println(step);
                double now = server.bytesSent();
                // The name of the engine, with "warm-up" if the step was one.
                sent.merge(
                    step.replaceFirst(" q\\d.*", ""), now - total.getAndSet(now), Double::sum);
              });

      System.out.println(MarkdownReport.render(result));
      for (Contender engine : benchmark.engines()) {
        System.out.printf("Sent to %s: %.0f MB%n", engine, sent.get(engine.toString()) / 1e6);
      }
      assertThat(result.failure()).isEmpty();
    }
  }
}
