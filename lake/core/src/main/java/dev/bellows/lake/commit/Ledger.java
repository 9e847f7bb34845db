package dev.bellows.lake.commit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * One writer's commits to a table. Each is a snapshot, even if it has no rows, because a REST
 * catalog detects a conflict only by the snapshot that a commit rests on.
 */
public final class Ledger {
  private final Table table;
  private final DeadLetters deadLetters;
  private Checkpoint committed;

  private Ledger(Table table, DeadLetters deadLetters, Checkpoint committed) {
    this.table = table;
    this.deadLetters = deadLetters;
    this.committed = committed;
  }

  /**
   * Becomes the table's writer. No commit that was begun before can succeed after it.
   *
   * @param topics gives the topics to go on with, from those that the table has
   */
  public static Ledger claim(
      Table table,
      Table deadLetterTable,
      Writer writer,
      Function<Checkpoint, Map<String, Checkpoint.Topic>> topics) {
    DeadLetters deadLetters = new DeadLetters(deadLetterTable);
    while (true) {
      table.refresh();
      TableMetadata base = Checkpoints.metadata(table);
      Checkpoint none =
          new Checkpoint(
              Checkpoint.VERSION, deadLetters.published(), "", Map.of(), List.of(), false);
      Checkpoint latest = Checkpoints.latest(base).orElse(none);
      writer.requireNotFenced(latest);
      Optional<Checkpoint> found = Checkpoints.current(base);
      Checkpoint current = found.orElse(none);
      deadLetters.publish(current);
      Checkpoint claim =
          new Checkpoint(
              Checkpoint.VERSION,
              Math.max(latest.serial(), current.serial()) + 1,
              writer.id(),
              topics.apply(current),
              List.of(),
              current.rolledBack() || current.serial() < latest.serial());
      try {
        append(table, found, Checkpoints.latest(base), claim, List.of());
      } catch (GuardedOperations.Refused moved) {
        continue;
      }
      writer.hasClaimed();
      if (claim.rolledBack()) {
        deadLetters.trim(claim);
      }
      return new Ledger(table, deadLetters, claim);
    }
  }

  public Checkpoint committed() {
    return committed;
  }

  /** After any exception the outcome is unknown: claim the table again, which settles it. */
  public void commit(Checkpoint next, List<DataFile> files) {
    append(table, Optional.of(committed), Optional.of(committed), next, files);
    committed = next;
    deadLetters.publish(next);
  }

  private static void append(
      Table table,
      Optional<Checkpoint> current,
      Optional<Checkpoint> latest,
      Checkpoint next,
      List<DataFile> files) {
    String json = next.toJson();
    AppendFiles append =
        GuardedOperations.on(
                table,
                base ->
                    Checkpoints.latest(base).equals(latest)
                        && Checkpoints.current(base).equals(current),
                snapshot ->
                    Map.of(
                        Checkpoints.KEY,
                        json,
                        Checkpoints.SEQUENCE_KEY,
                        String.valueOf(snapshot.sequenceNumber())))
            .newAppend()
            .set(Checkpoints.KEY, json);
    files.forEach(append::appendFile);
    append.commit();
  }
}
