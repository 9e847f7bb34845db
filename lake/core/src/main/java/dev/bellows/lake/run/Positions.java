package dev.bellows.lake.run;

import static java.util.Objects.requireNonNull;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.commit.Checkpoint;
import dev.bellows.lake.kafka.Span;
import dev.bellows.lake.kafka.Survey;
import dev.bellows.lake.kafka.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides where a table goes on reading, and stops it where records would be lost. */
final class Positions {
  private static final Logger LOG = LoggerFactory.getLogger(Positions.class);

  private Positions() {}

  /** The table's own offsets, and the pipeline's start for a topic that is new to it. */
  static Map<String, Checkpoint.Topic> resume(Checkpoint stored, Job job, Topics topics) {
    Survey survey = topics.survey();
    stored.requireSameTopics(survey);
    Map<TopicPartition, Long> starts = topics.offsetsAt(job.pipeline().start(), survey);
    Map<String, Checkpoint.Topic> all = new TreeMap<>(stored.topics());
    survey
        .ids()
        .forEach(
            (name, id) -> {
              List<Long> first = new ArrayList<>();
              List<Long> next = new ArrayList<>();
              for (TopicPartition partition : survey.partitions()) {
                if (partition.topic().equals(name)) {
                  long start = requireNonNull(starts.get(partition));
                  Span held =
                      stored.topics().containsKey(name)
                          ? stored.span(partition)
                          : new Span(start, start);
                  first.add(held.from());
                  long offset =
                      job.loss() == Job.Loss.SKIP
                          ? pastMissing(partition, held.until(), survey)
                          : held.until();
                  // Before the claim, which after a rollback removes dead letters.
                  requireReadable(partition, offset, survey.span(partition), job.loss());
                  next.add(offset);
                }
              }
              all.put(name, new Checkpoint.Topic(id, first, next));
            });
    return all;
  }

  private static long pastMissing(TopicPartition partition, long next, Survey survey) {
    Span missing = new Span(next, survey.span(partition).from());
    if (missing.length() > 0) {
      LOG.warn("Skipped offsets {} of {}, which Kafka has deleted.", missing, partition);
    }
    return next + missing.length();
  }

  static void requireReadable(TopicPartition partition, long next, Span available, Job.Loss loss) {
    if (next < available.from() && loss == Job.Loss.SKIP) {
      // The next session skips them.
      throw new IllegalStateException(
          "Kafka has deleted offsets of " + partition + " before they were read");
    }
    if (next < available.from()) {
      throw new IngestException(
          "Kafka has deleted offsets %s of %s, which the table lacks. To go on without them, run with --skip-missing."
              .formatted(new Span(next, available.from()), partition));
    }
    if (next > available.until()) {
      throw new IngestException(
          "Kafka has lost offsets %s of %s, which the table holds, and will give them to other records. Ingest into a new table with --table."
              .formatted(new Span(available.until(), next), partition));
    }
  }
}
