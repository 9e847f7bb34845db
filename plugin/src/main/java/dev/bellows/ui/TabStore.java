package dev.bellows.ui;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.bellows.insight.model.Recorder;
import dev.bellows.insight.report.NativeReport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.sql.internal.StaticSQLConf;
import org.apache.spark.util.kvstore.KVIndex;
import org.apache.spark.util.kvstore.KVStore;
import org.apache.spark.util.kvstore.KVStoreIterator;

/** The tab's rows in the store of Spark's UI, which the History Server may keep on disk. */
record TabStore(KVStore store) {
  /** Each query goes to the store when it ends, so the recorder need keep next to nothing. */
  private static final Recorder.Limits LIMITS = new Recorder.Limits(500, 500);

  /** Spark stores it as JSON under its class's name, so a new form needs a new name. */
  public record RowV1(NativeReport.Row row) {
    @JsonIgnore
    @KVIndex
    public long key() {
      return row.id();
    }
  }

  /** Gives the listener that fills the store, with as many queries as Spark's SQL tab keeps. */
  SparkListener filler(SparkConf conf) {
    int limit = (Integer) conf.get(StaticSQLConf.UI_RETAINED_EXECUTIONS());
    Deque<Long> written = new ArrayDeque<>();
    RecordingListener recording =
        new RecordingListener(
            LIMITS,
            query ->
                NativeReport.Row.of(query)
                    .filter(NativeReport::ranTasks)
                    .ifPresent(row -> write(row, written, limit)));
    return new ForwardingListener(recording::onEvent);
  }

  List<NativeReport.Row> newestFirst() {
    List<NativeReport.Row> rows = new ArrayList<>();
    try (KVStoreIterator<RowV1> stored = store.view(RowV1.class).reverse().closeableIterator()) {
      stored.forEachRemaining(each -> rows.add(each.row()));
    } catch (Exception e) {
      throw new IllegalStateException("Could not read the store of Spark's UI", e);
    }
    return rows;
  }

  private void write(NativeReport.Row row, Deque<Long> written, int limit) {
    try {
      store.write(new RowV1(row));
      written.add(row.id());
      while (written.size() > limit) {
        store.delete(RowV1.class, written.remove());
      }
    } catch (Exception e) {
      throw new IllegalStateException("Could not write to the store of Spark's UI", e);
    }
  }
}
