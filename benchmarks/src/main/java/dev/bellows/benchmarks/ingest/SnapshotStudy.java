package dev.bellows.benchmarks.ingest;

import dev.bellows.benchmarks.report.MeasuredCases;
import dev.bellows.lake.commit.Checkpoint;
import dev.bellows.lake.commit.Committer;
import dev.bellows.lake.commit.DeadLetters;
import dev.bellows.lake.commit.Recovery;
import dev.bellows.lake.commit.WriteSchema;
import dev.bellows.lake.commit.WriterFence;
import dev.bellows.lake.pipeline.Destination;
import dev.bellows.lake.table.Catalogs;
import dev.bellows.lake.table.Tables;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;

/** What a commit of ingest costs as snapshots pile up. The commits have no rows. */
public final class SnapshotStudy {
  private static final List<Integer> KEPT = List.of(100, 500, 1000, 2000);
  private static final int TIMED = 50;

  private SnapshotStudy() {}

  public static MeasuredCases run() throws IOException {
    MeasuredCases result =
        new MeasuredCases("Snapshots kept", "Milliseconds a commit", "KB written by each");
    try (Sandbox sandbox = new Sandbox()) {
      Destination tables = Sandbox.read(sandbox.pipeline("idle", "idle", "")).destination();
      Catalogs.use(
          tables.catalog(),
          catalog -> {
            Table table = Tables.forRows(catalog, tables);
            Committer ledger =
                Committer.claim(
                    table,
                    DeadLetters.open(catalog, tables, table),
                    new WriterFence(),
                    Recovery.Source.NEITHER,
                    Checkpoint::topics);
            for (int kept : KEPT) {
              commitUntil(ledger, table, kept - TIMED);
              long start = System.nanoTime();
              commitUntil(ledger, table, kept);
              double millis = (System.nanoTime() - start) / 1e6 / TIMED;
              table.refresh();
              long bytes =
                  table.io().newInputFile(TableUtil.metadataFileLocation(table)).getLength();
              result.add(String.valueOf(kept), millis, bytes / 1e3);
            }
          });
    }
    return result;
  }

  private static void commitUntil(Committer ledger, Table table, int serial) {
    for (Checkpoint last = ledger.committed(); last.serial() < serial; last = ledger.committed()) {
      ledger.commit(
          last.advance(last.serial() + 1, Map.of(), List.of(), null),
          List.of(),
          WriteSchema.of(table));
    }
  }
}
