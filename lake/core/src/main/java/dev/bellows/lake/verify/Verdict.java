package dev.bellows.lake.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * How a table and its dead letters compare with their topics.
 *
 * @param compared the records that Kafka still has, of those that the table should hold
 * @param dropped those of them that retention has dropped
 * @param faults each names offsets that are missing, repeated, changed, or not Kafka's
 */
public record Verdict(
    long rows, long deadLetters, long compared, long dropped, long lag, List<String> faults) {
  public List<String> lines() {
    List<String> lines = new ArrayList<>(faults);
    lines.add(
        String.format(
            Locale.ROOT,
            "%,d row(s) and %,d dead letter(s), compared with %,d records in Kafka: %s%s. The lag is %,d.",
            rows,
            deadLetters,
            compared,
            faults.isEmpty() ? "each is there exactly once" : "they differ",
            dropped == 0
                ? ""
                : String.format(Locale.ROOT, ", but for %,d that retention has dropped", dropped),
            lag));
    return lines;
  }
}
