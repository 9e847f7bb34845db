package dev.bellows.lake.flink.local;

import dev.bellows.lake.flink.FlinkEngine;
import dev.bellows.lake.run.Job;
import dev.bellows.lake.run.Wire;

/** The command finds these methods by name, and passes them a job as bytes. */
public final class LocalFlink {
  private LocalFlink() {}

  public static void ingest(byte[] job) throws InterruptedException {
    new FlinkEngine().run(Wire.read(job, Job.class));
  }

  public static void stockSink(byte[] job) throws Exception {
    StockFlinkSink.run(Wire.read(job, Job.class).pipeline());
  }
}
