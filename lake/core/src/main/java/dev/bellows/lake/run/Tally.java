package dev.bellows.lake.run;

import dev.bellows.lake.kafka.Place;
import dev.bellows.lake.status.Reasons;
import java.io.Serializable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What became of the records of one batch. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Reasons reasons = new Reasons();
  private @Nullable Place firstRow;

  void row(ConsumerRecord<byte[], byte[]> record) {
    if (firstRow == null) {
      firstRow = new Place(record.topic(), record.partition(), record.offset());
    }
  }

  void deadLetter(String reason) {
    reasons.add(reason);
  }

  Reasons reasons() {
    return reasons;
  }

  @Nullable Place firstRow() {
    return firstRow;
  }
}
