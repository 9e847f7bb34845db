package dev.bellows.values;

import static dev.bellows.values.Days.SECOND;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A zone's rules from java.time, as a table. Times and offsets are in microseconds, and times must
 * be {@link Days#isModerate moderate}. A local time counts from 1970 on the zone's clock. It is
 * immutable.
 */
public final class ZoneOffsets {
  private static final Map<ZoneId, ZoneOffsets> KNOWN = new ConcurrentHashMap<>();

  /** Later times are rare, and are left to the rules themselves. */
  private static final long TABLE_END = Days.of(2200, 1, 1) * Days.DAY;

  /** A bucket is about 200 days, and so holds few transitions. */
  private static final int BUCKET_BITS = 44;

  public static final ZoneOffsets UTC = of(ZoneOffset.UTC);

  private final ZoneId zone;
  private final ZoneRules rules;

  /** For each span between transitions: its offset, and its end as an instant and on the clock. */
  private final long[] offsets;

  private final long[] ends;
  private final long[] localEnds;

  /** For each bucket from {@link #origin} on, a span that is not after that of any of its times. */
  private final int[] firstSpans;

  private final long origin;

  private ZoneOffsets(ZoneId zone) {
    this.zone = zone;
    rules = zone.getRules();
    List<ZoneOffsetTransition> transitions = new ArrayList<>();
    for (ZoneOffsetTransition next = rules.nextTransition(Instant.ofEpochSecond(-1L << 42));
        next != null && next.toEpochSecond() * SECOND < TABLE_END + 2 * Days.DAY;
        next = rules.nextTransition(next.getInstant())) {
      transitions.add(next);
    }
    int count = transitions.size();
    offsets = new long[count + 1];
    ends = new long[count + 1];
    localEnds = new long[count + 1];
    offsets[0] =
        micros(count == 0 ? rules.getOffset(Instant.EPOCH) : transitions.get(0).getOffsetBefore());
    for (int span = 0; span < count; span++) {
      offsets[span + 1] = micros(transitions.get(span).getOffsetAfter());
      ends[span] = transitions.get(span).toEpochSecond() * SECOND;
      localEnds[span] = ends[span] + Math.max(offsets[span], offsets[span + 1]);
    }
    ends[count] = Long.MAX_VALUE;
    localEnds[count] = Long.MAX_VALUE;
    origin = Math.min(ends[0], TABLE_END);
    firstSpans = new int[(int) ((TABLE_END - origin) >> BUCKET_BITS) + 1];
    for (int bucket = 0, span = 0; bucket < firstSpans.length; bucket++) {
      while (ends[span] < origin + ((long) bucket << BUCKET_BITS) - Days.DAY) {
        span++;
      }
      firstSpans[bucket] = span;
    }
  }

  public static ZoneOffsets of(ZoneId zone) {
    return KNOWN.computeIfAbsent(zone, ZoneOffsets::new);
  }

  public ZoneId zone() {
    return zone;
  }

  /** Whether the offset has always been the same. */
  public boolean isFixed() {
    return offsets.length == 1;
  }

  public long offsetAt(long instant) {
    if (isFixed()) {
      return offsets[0];
    }
    return instant < TABLE_END
        ? offsets[span(ends, instant)]
        : micros(rules.getOffset(Instant.ofEpochSecond(instant / SECOND)));
  }

  public long toLocal(long instant) {
    return instant + offsetAt(instant);
  }

  /**
   * As {@link LocalDateTime#atZone}: a time in a gap or an overlap has the offset from before it.
   */
  public long toInstant(long local) {
    if (isFixed()) {
      return local - offsets[0];
    }
    return local
        - (local < TABLE_END
            ? offsets[span(localEnds, local)]
            : micros(
                rules.getOffset(LocalDateTime.ofEpochSecond(local / SECOND, 0, ZoneOffset.UTC))));
  }

  /** As {@link java.time.ZonedDateTime#ofLocal}: it keeps an offset that is valid for the time. */
  public long toInstant(long local, long preferredOffset) {
    return offsetAt(local - preferredOffset) == preferredOffset
        ? local - preferredOffset
        : toInstant(local);
  }

  /** As {@link LocalDate#atStartOfDay(ZoneId)}: if midnight is in a gap, the end of the gap. */
  public long startOfDay(long days) {
    long instant = toInstant(days * Days.DAY);
    return toLocal(instant) == days * Days.DAY
        ? instant
        : LocalDate.ofEpochDay(days).atStartOfDay(zone).toEpochSecond() * SECOND;
  }

  private int span(long[] limits, long time) {
    int span = time < origin ? 0 : firstSpans[(int) ((time - origin) >> BUCKET_BITS)];
    while (time >= limits[span]) {
      span++;
    }
    return span;
  }

  private static long micros(ZoneOffset offset) {
    return offset.getTotalSeconds() * SECOND;
  }
}
