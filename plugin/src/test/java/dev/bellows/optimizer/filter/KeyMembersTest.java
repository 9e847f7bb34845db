package dev.bellows.optimizer.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyMembersTest {
  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, -5000, 0, 1L << 40, Long.MAX_VALUE - 10_000})
  void closeKeysAreHeldExactly(long least) {
    long[] keys = new Random(least).longs(2000, least, least + 10_000).toArray();
    Set<Long> wanted = Arrays.stream(keys).boxed().collect(Collectors.toSet());
    KeyMembers members = gathered(keys);
    assertThat(members.distinct()).isEqualTo(wanted.size());
    assertThat(held(members, LongStream.range(-200, 10_200).map(offset -> least + offset)))
        .isEqualTo(wanted);
  }

  @Test
  void keysThatOutgrowTheBitmapAreAllKept() {
    // The range grows too wide within a task, or only when tasks are merged.
    for (long step : new long[] {2000, 10_000, 1L << 52}) {
      for (int sign : new int[] {1, -1}) {
        long[] keys = LongStream.range(-1000, 1000).map(n -> n * step * sign).toArray();
        KeyMembers members = gathered(keys);
        assertThat(held(members, Arrays.stream(keys))).hasSize(keys.length);
        assertThat(held(members, Arrays.stream(keys).map(key -> key + 1))).hasSizeBetween(1, 40);
      }
    }
  }

  /** By five tasks, of which the first and the last have no keys. */
  private static KeyMembers gathered(long[] keys) {
    KeyMembers all = new KeyMembers(keys.length);
    for (int task = 0; task < 4; task++) {
      KeyMembers part = new KeyMembers(keys.length);
      Arrays.stream(keys).skip(task * 700L).limit(700).forEach(part::add);
      all.addAll(part);
    }
    return all;
  }

  /** Asks for a vector of keys, as the engine does, and for each alone, as Spark does. */
  private static Set<Long> held(KeyMembers members, LongStream candidates) {
    KeyTest test =
        new KeyTest(
            members.broadcast(LocalSpark.spark().sparkContext()), KeyTest.Persistence.ALL_ROWS);
    long[] keys = candidates.toArray();
    long[] answers = keys.clone();
    test.testNumbers(answers, answers.length);
    assertThat(answers)
        .isEqualTo(Arrays.stream(keys).map(key -> test.mayHold(key) ? 1 : 0).toArray());
    return Arrays.stream(keys).filter(test::mayHold).boxed().collect(Collectors.toSet());
  }
}
