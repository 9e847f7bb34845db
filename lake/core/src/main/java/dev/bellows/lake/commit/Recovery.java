package dev.bellows.lake.commit;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.kafka.Epochs;
import dev.bellows.lake.kafka.Place;
import dev.bellows.lake.kafka.Position;
import dev.bellows.lake.table.FileRows;
import dev.bellows.lake.table.KafkaColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds the checkpoint that a table's rows agree with. Once other tools have committed and expired
 * all of ingest's snapshots, only the rows themselves show whether there was a rollback.
 */
public final class Recovery {
  /** What to go on from if the rows and the last checkpoint disagree, and no snapshot says why. */
  public enum Source {
    NEITHER,
    ROWS,
    CHECKPOINT
  }

  private Recovery() {}

  /** Empty if ingest has not written to the table. */
  public static Optional<Checkpoint> current(Table table, Source source) {
    TableMetadata metadata = Checkpoints.metadata(table);
    return Checkpoints.recorded(metadata)
        .or(() -> Checkpoints.latest(metadata).map(latest -> settle(table, latest, source)));
  }

  private static Checkpoint settle(Table table, Checkpoint latest, Source source) {
    if (source == Source.CHECKPOINT) {
      return latest;
    }
    Optional<String> doubt = doubt(table, latest);
    if (doubt.isPresent() && source == Source.NEITHER) {
      throw new IngestException(
          "The table was rolled back or replaced, or its last rows were deleted: %s, and no snapshot that it now rests on says which offsets it holds. Run ingest with '--resume-from rows' to read again what follows its last rows, or with '--resume-from checkpoint' to go on without that."
              .formatted(doubt.get()));
    }
    return doubt.isPresent() ? fromRows(table, latest) : latest;
  }

  private static Optional<String> doubt(Table table, Checkpoint latest) {
    Place witness = latest.witness();
    TableMetadata metadata = Checkpoints.metadata(table);
    if (witness == null) {
      long sequence = metadata.propertyAsLong(Checkpoints.SEQUENCE_KEY, Long.MAX_VALUE);
      if (Checkpoints.oldest(metadata)
          .filter(oldest -> oldest.parentId() != null && oldest.sequenceNumber() > sequence)
          .isEmpty()) {
        return Optional.of("it does not follow from ingest's last commit");
      }
    } else if (!holds(
        table,
        Expressions.equal(KafkaColumns.OFFSET, witness.offset()),
        row -> placeOf(row).equals(witness))) {
      return Optional.of("it lacks " + witness);
    }
    // Undoing an earlier rollback may have brought later rows back.
    long least = latest.positions().values().stream().mapToLong(Position::offset).min().orElse(0);
    return latest.generation() > 0
            && holds(
                table,
                Expressions.greaterThanOrEqual(KafkaColumns.OFFSET, least),
                row -> latest.topics().containsKey(placeOf(row).topic()) && !latest.covers(row))
        ? Optional.of("it has rows beyond its checkpoint")
        : Optional.empty();
  }

  private static Checkpoint fromRows(Table table, Checkpoint latest) {
    Map<TopicPartition, Long> last = new HashMap<>();
    scan(
        table,
        Expressions.alwaysTrue(),
        row -> last.merge(KafkaColumns.partitionOf(row), KafkaColumns.offsetOf(row), Math::max));
    Map<TopicPartition, Position> positions = new HashMap<>();
    for (TopicPartition partition : latest.positions().keySet()) {
      positions.put(partition, new Position(latest.span(partition).from(), Epochs.UNKNOWN));
    }
    last.forEach(
        (partition, offset) -> positions.put(partition, new Position(offset + 1, Epochs.UNKNOWN)));
    return new Checkpoint(
        Checkpoint.VERSION,
        0,
        latest.writer(),
        latest.advance(0, positions, List.of(), null).topics(),
        List.of(),
        last.entrySet().stream()
            .findAny()
            .map(row -> new Place(row.getKey().topic(), row.getKey().partition(), row.getValue()))
            .orElse(null),
        latest.generation(),
        null);
  }

  private static boolean holds(Table table, Expression files, Predicate<Record> wanted) {
    AtomicBoolean isFound = new AtomicBoolean();
    scan(table, files, row -> isFound.compareAndSet(false, wanted.test(row)));
    return isFound.get();
  }

  /** Shows ingest's rows in the files that may match. */
  private static void scan(Table table, Expression files, Consumer<Record> action) {
    Schema places = KafkaColumns.places(table.schema());
    if (places.findField(KafkaColumns.OFFSET) != null) {
      FileRows.forEach(
          table.newScan().filter(files).planFiles(),
          file ->
              FileRows.forEach(
                  FileRows.of(table, file, places),
                  row -> {
                    if (KafkaColumns.areSet(row)) {
                      action.accept(row);
                    }
                  }));
    }
  }

  private static Place placeOf(Record row) {
    TopicPartition partition = KafkaColumns.partitionOf(row);
    return new Place(partition.topic(), partition.partition(), KafkaColumns.offsetOf(row));
  }
}
