package dev.bellows.scan;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.scan.SliceRead.Prepared;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.spark.TaskContext;

/** A task's side of its scans: reads footers, and fetches and checks what the engine will read. */
public final class ParquetInputs implements AutoCloseable {
  /** Checking this much takes no longer than starting the threads to share it. */
  private static final long FEW_BYTES = 8L << 20;

  private final TaskContext task;
  private final LocalCopies copies = new LocalCopies();
  private long bytes;

  public ParquetInputs(TaskContext task) {
    this.task = task;
  }

  /** Throws {@link UnsupportedPlanException} for a file that only Spark can read, or refuse. */
  public Input.Parquet open(Slices slices) {
    try {
      List<Prepared> files = open(slices.resolve());
      return new Input.Parquet(
          files.stream().flatMap(file -> file.split().stream()).toList(),
          files.stream().mapToLong(Prepared::rowBytes).max().orElse(0));
    } catch (UnsupportedPlanException | CancellationException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError e) {
      throw new UnsupportedPlanException("a file that it could not read (" + e + ")");
    }
  }

  /** The size of all slices that were opened. */
  public long bytes() {
    return bytes;
  }

  /** Deletes the copies. */
  @Override
  public void close() {
    copies.close();
  }

  private List<Prepared> open(List<Slice> slices) throws IOException {
    bytes += slices.stream().mapToLong(Slice::length).sum();
    List<Prepared> prepared = new ArrayList<>();
    try (Fetcher fetcher = new Fetcher(task)) {
      if (slices.stream()
          .allMatch(
              slice -> slice.file() instanceof StoredFile.Local && slice.deletedRows().isEmpty())) {
        for (Slice slice : slices) {
          prepared.add(SliceRead.prepare(slice, copies));
        }
      } else {
        prepared.addAll(fetcher.all(slices, slice -> SliceRead.prepare(slice, copies)));
      }
      fetcher.all(
          prepared.stream().flatMap(file -> file.fetches().stream()).toList(), FetchOrCheck::run);
      List<FetchOrCheck> checks =
          prepared.stream().flatMap(file -> file.checks().stream()).toList();
      if (checks.stream().mapToLong(FetchOrCheck::bytes).sum() > FEW_BYTES) {
        fetcher.all(checks, FetchOrCheck::run);
      } else {
        for (FetchOrCheck check : checks) {
          check.run();
        }
      }
    }
    return prepared;
  }
}
