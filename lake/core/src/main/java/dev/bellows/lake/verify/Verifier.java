package dev.bellows.lake.verify;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.commit.Checkpoint;
import dev.bellows.lake.commit.Checkpoints;
import dev.bellows.lake.commit.DeadLetters;
import dev.bellows.lake.decode.BadRecord;
import dev.bellows.lake.decode.Decoders;
import dev.bellows.lake.decode.Row;
import dev.bellows.lake.decode.Rows;
import dev.bellows.lake.kafka.Span;
import dev.bellows.lake.kafka.SpanReader;
import dev.bellows.lake.kafka.Survey;
import dev.bellows.lake.kafka.Topics;
import dev.bellows.lake.pipeline.Destination;
import dev.bellows.lake.pipeline.Pipeline;
import dev.bellows.lake.table.Catalogs;
import dev.bellows.lake.table.FileRows;
import dev.bellows.lake.table.KafkaColumns;
import dev.bellows.lake.table.Periods;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Reads every offset on both sides, up to the table's checkpoint. Ingest may run meanwhile. */
public final class Verifier {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Pipeline pipeline;
  private final Table table;
  private final Checkpoint checkpoint;
  private final Offsets stored = new Offsets();
  private final Offsets repeated = new Offsets();
  private final Offsets missing = new Offsets();
  private long held;
  private long compared;

  private Verifier(Pipeline pipeline, Table table) {
    this.pipeline = pipeline;
    this.table = table;
    checkpoint =
        Checkpoints.current(Checkpoints.metadata(table))
            .orElseThrow(
                () ->
                    new IngestException(
                        "Ingest has not written to " + pipeline.destination().table() + "."));
  }

  public static Verdict verify(Pipeline pipeline) {
    Destination tables = pipeline.destination();
    // In this order, so that the dead letters are not behind the table.
    return Catalogs.with(
        tables.catalog(),
        catalog ->
            new Verifier(pipeline, Catalogs.load(catalog, tables.table()))
                .compare(Catalogs.load(catalog, tables.deadLetters())));
  }

  private Verdict compare(Table deadLetters) {
    try (Topics topics = new Topics(pipeline)) {
      checkpoint.requireSameTopics(topics.survey());
      FileRows.files(table)
          .forEach(
              file ->
                  FileRows.forEach(
                      FileRows.of(table, file, KafkaColumns.places(table.schema())), this::count));
      long rows = held;
      countDeadLetters(deadLetters);
      Survey survey = readTopics(topics);
      Map<String, Boolean> compacted = new HashMap<>();
      Offsets foreign =
          stored.where(
              (partition, offset) ->
                  survey.spans().containsKey(partition)
                      && offset >= survey.span(partition).from()
                      && (offset >= checkpoint.span(partition).until()
                          || !compacted.computeIfAbsent(partition.topic(), topics::isCompacted)));
      return new Verdict(
          rows,
          held - rows,
          compared,
          checkpoint.lag(survey),
          Stream.of(
                  missing.named("missing"),
                  repeated.named("repeated"),
                  foreign.named("not among the records that were read"))
              .flatMap(lines -> lines)
              .toList());
    }
  }

  private void countDeadLetters(Table deadLetters) {
    Schema places = KafkaColumns.places(deadLetters.schema());
    Stream.concat(
            FileRows.files(deadLetters).stream()
                .map(file -> FileRows.of(deadLetters, file, places)),
            new DeadLetters(deadLetters)
                .unpublished(checkpoint).stream()
                    .map(
                        file ->
                            FileRows.of(
                                deadLetters.io().newInputFile(file.location()),
                                FileFormat.PARQUET,
                                places)))
        .forEach(
            letters ->
                FileRows.forEach(
                    CloseableIterable.filter(letters, checkpoint::covers), this::count));
  }

  private void count(Record row) {
    // Other writers' rows have no offsets.
    if (KafkaColumns.areSet(row)) {
      held++;
      if (!stored.add(KafkaColumns.partitionOf(row), KafkaColumns.offsetOf(row))) {
        repeated.add(KafkaColumns.partitionOf(row), KafkaColumns.offsetOf(row));
      }
    }
  }

  /** Gives what Kafka held as the last of it was read. */
  private Survey readTopics(Topics topics) {
    Map<TopicPartition, Long> reached = new HashMap<>();
    while (true) {
      Survey survey = topics.survey();
      checkpoint.requireSameTopics(survey);
      Map<TopicPartition, Span> spans = new HashMap<>();
      survey
          .spans()
          .forEach(
              (partition, available) -> {
                Span wanted = checkpoint.span(partition);
                spans.put(
                    partition,
                    new Span(
                        Math.max(reached.getOrDefault(partition, wanted.from()), available.from()),
                        Math.min(wanted.until(), available.until())));
              });
      spans.values().removeIf(span -> span.length() == 0);
      try (SpanReader reader = new SpanReader(pipeline.kafka())) {
        reader.start(spans);
        try {
          readToEnd(reader);
          return survey;
        } catch (OffsetOutOfRangeException deletedMeanwhile) {
          reached.putAll(reader.positions());
        }
      }
    }
  }

  private void readToEnd(SpanReader reader) {
    Predicate<ConsumerRecord<byte[], byte[]>> isPastRetention = pastRetention();
    for (Instant lastMove = Instant.now(); !reader.isDone(); ) {
      Map<TopicPartition, Long> before = reader.positions();
      reader.poll(
          record -> {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            compared++;
            if (!stored.remove(partition, record.offset()) && !isPastRetention.test(record)) {
              missing.add(partition, record.offset());
            }
            return true;
          },
          beyond -> {});
      lastMove = reader.positions().equals(before) ? lastMove : Instant.now();
      if (lastMove.plus(PATIENCE).isBefore(Instant.now())) {
        throw new IngestException("Kafka gave no records for a minute.");
      }
    }
  }

  /** Whether maintenance was right to drop the record's row. */
  private Predicate<ConsumerRecord<byte[], byte[]>> pastRetention() {
    Duration age = pipeline.policy().dataAge();
    if (age == null) {
      return record -> false;
    }
    Rows rows = new Decoders(pipeline.decoding()).into(table);
    KafkaColumns columns = new KafkaColumns(table.schema());
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    return record -> {
      try {
        Row row = rows.decode(record.value());
        if (row != null) {
          key.partition(columns.fill(row, record));
        }
        return row != null && Periods.endsBefore(table.spec(), key, Instant.now().minus(age));
      } catch (BadRecord deadLetter) {
        return false;
      }
    };
  }
}
