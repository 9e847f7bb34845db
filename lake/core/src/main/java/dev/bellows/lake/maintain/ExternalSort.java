package dev.bellows.lake.maintain;

import dev.bellows.lake.table.FileRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.SortedMerge;
import org.jspecify.annotations.Nullable;

/** Sorts rows in a bounded part of the heap, with sorted runs in temporary files. */
public final class ExternalSort<K> {
  private static final long HEAP_BYTES = Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 8);

  /** Rough sizes on the heap. */
  private static final int VALUE_BYTES = 48;

  private static final int KEY_BYTES = 128;

  private record Keyed<K>(K key, Record row) {}

  private final Schema columns;
  private final Ordering<K> ordering;
  private final Comparator<Keyed<K>> comparator;
  private final long mostBytes;
  private final List<Keyed<K>> held = new ArrayList<>();
  private final List<Path> runs = new ArrayList<>();
  private long heldBytes;

  ExternalSort(Schema columns, Ordering<K> ordering) {
    this(columns, ordering, HEAP_BYTES);
  }

  ExternalSort(Schema columns, Ordering<K> ordering, long mostBytes) {
    // Under their own ids, Iceberg would write the columns of row lineage and not read them back.
    this.columns = TypeUtil.assignIncreasingFreshIds(columns);
    this.ordering = ordering;
    this.mostBytes = mostBytes;
    comparator = Comparator.comparing(Keyed::key, ordering.comparator());
  }

  /** The rows have the order's schema. Closing the result deletes the runs. */
  public static CloseableIterable<Record> sort(CloseableIterable<Record> rows, SortOrder order) {
    return new ExternalSort<>(order.schema(), Ordering.by(order, order.schema())).sort(rows);
  }

  /** Call it once. Closing the result deletes the runs. */
  CloseableIterable<Record> sort(CloseableIterable<Record> rows) {
    try {
      FileRows.forEach(rows, this::add);
    } catch (RuntimeException e) {
      deleteRuns();
      throw e;
    }
    held.sort(comparator);
    List<CloseableIterable<Keyed<K>>> sources =
        new ArrayList<>(List.of(CloseableIterable.withNoopClose(held)));
    for (Path run : runs) {
      sources.add(
          CloseableIterable.transform(
              FileRows.of(
                  org.apache.iceberg.Files.localInput(run.toFile()), FileFormat.AVRO, columns),
              this::keyed));
    }
    return CloseableIterable.whenComplete(
        CloseableIterable.transform(new SortedMerge<>(comparator, sources), Keyed::row),
        this::deleteRuns);
  }

  private void add(Record row) {
    held.add(keyed(row));
    heldBytes += KEY_BYTES + bytes(row);
    if (heldBytes > mostBytes) {
      try {
        spill();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** As Avro, which is read back a small block at a time. */
  private void spill() throws IOException {
    held.sort(comparator);
    Path run = Files.createTempDirectory("bellows-sort").resolve("run.avro");
    runs.add(run);
    try (DataWriter<Record> writer =
        FormatModelRegistry.<Record, Object>dataWriteBuilder(
                FileFormat.AVRO,
                Record.class,
                EncryptedFiles.plainAsEncryptedOutput(
                    org.apache.iceberg.Files.localOutput(run.toFile())))
            .schema(columns)
            .spec(PartitionSpec.unpartitioned())
            .set(TableProperties.AVRO_COMPRESSION, "snappy")
            .build()) {
      held.forEach(keyed -> writer.write(keyed.row()));
    }
    held.clear();
    heldBytes = 0;
  }

  private Keyed<K> keyed(Record row) {
    return new Keyed<>(ordering.key().apply(row), row);
  }

  private void deleteRuns() {
    try {
      for (Path run : runs) {
        Files.deleteIfExists(run);
        Files.deleteIfExists(run.getParent());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long bytes(@Nullable Object value) {
    long inner = 0;
    if (value instanceof CharSequence text) {
      inner = text.length();
    } else if (value instanceof ByteBuffer binary) {
      inner = binary.remaining();
    } else if (value instanceof Record struct) {
      for (int i = 0; i < struct.size(); i++) {
        inner += bytes(struct.get(i));
      }
    } else if (value instanceof Collection<?> items) {
      inner = items.stream().mapToLong(ExternalSort::bytes).sum();
    } else if (value instanceof Map<?, ?> map) {
      inner = bytes(map.keySet()) + bytes(map.values());
    }
    return value == null ? Long.BYTES : VALUE_BYTES + inner;
  }
}
