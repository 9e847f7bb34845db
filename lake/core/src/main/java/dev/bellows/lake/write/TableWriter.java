package dev.bellows.lake.write;

import static java.util.Objects.requireNonNull;

import dev.bellows.lake.decode.Row;
import dev.bellows.pages.RowGroup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Holds the rows of one round on the heap, and then writes a file for each partition. */
public final class TableWriter implements AutoCloseable {
  /** Until it has this many rows, a partition holds them for less than its encoders would take. */
  private static final int LOOSE_ROWS = 200;

  /** Rough sizes on the heap. */
  private static final int PARTITION_BYTES = 8 << 10;

  private static final int ENCODER_BYTES = 4 << 10;
  private static final int ROW_BYTES_PER_RECORD_BYTE = 4;
  private static final int FIELD_BYTES = 32;

  private final Schema schema;
  private final FileMaker files;
  private final PartitionKey key;
  private final Map<PartitionKey, Part> parts = new LinkedHashMap<>();

  public TableWriter(Table table, String namePrefix) {
    schema = table.schema();
    files = new FileMaker(table, namePrefix);
    key = new PartitionKey(table.spec(), schema);
  }

  public void add(Row row, long recordBytes) {
    key.partition(row);
    Part part = parts.get(key);
    if (part == null) {
      part = new Part();
      parts.put(key.copy(), part);
    }
    part.add(row, recordBytes);
  }

  public int partitions() {
    return parts.size();
  }

  public long bytes() {
    return parts.values().stream().mapToLong(Part::bytes).sum();
  }

  public List<DataFile> finish() throws IOException {
    List<DataFile> written = new ArrayList<>();
    for (PartitionKey partition : List.copyOf(parts.keySet())) {
      Part part = requireNonNull(parts.remove(partition));
      written.add(files.write(part.encoder().group(), part.rows, partition));
    }
    return written;
  }

  @Override
  public void close() {
    files.close();
  }

  private record Encoder(RowGroup group, Shredder shredder) {}

  private final class Part {
    private final List<Row> loose = new ArrayList<>();
    private long looseBytes;
    private @Nullable Encoder encoder;
    private long rows;

    void add(Row row, long recordBytes) {
      if (++rows > LOOSE_ROWS) {
        encoder().shredder().write(row, 0);
      } else {
        loose.add(row);
        looseBytes += ROW_BYTES_PER_RECORD_BYTE * recordBytes + (long) FIELD_BYTES * row.size();
      }
    }

    Encoder encoder() {
      if (encoder == null) {
        RowGroup group = files.newGroup();
        Shredder shredder = Shredder.ofRows(schema, group.chunks());
        loose.forEach(row -> shredder.write(row, 0));
        loose.clear();
        encoder = new Encoder(group, shredder);
      }
      return encoder;
    }

    long bytes() {
      return PARTITION_BYTES
          + (encoder == null
              ? looseBytes
              : encoder.group().bytes() + (long) ENCODER_BYTES * encoder.group().chunks().size());
    }
  }
}
