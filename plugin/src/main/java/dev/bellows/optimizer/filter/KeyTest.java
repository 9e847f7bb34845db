package dev.bellows.optimizer.filter;

import dev.bellows.columnar.BloomWords;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.UTF8String;

/** Asks a bitmap or a Bloom filter for each key of a task. Public for Spark's generated code. */
public final class KeyTest implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int TRIAL_ROWS = 64 << 10;

  /** Whether a test that drops little turns itself off. */
  enum Persistence {
    GIVES_UP,
    /** Above lies an aggregate, which could fail on a part of a group. */
    ALL_ROWS
  }

  private final KeyFilter filter;
  private final Persistence persistence;
  private transient long[] words = {};
  private transient long seen;
  private transient long kept;
  private transient boolean off;

  KeyTest(KeyFilter filter, Persistence persistence) {
    this.filter = filter;
    this.persistence = persistence;
  }

  static Expression call(KeyFilter filter, Persistence persistence, Attribute key) {
    Literal test = new Literal(new KeyTest(filter, persistence), new ObjectType(KeyTest.class));
    return new Invoke(
        test,
        "mayHold",
        DataTypes.BooleanType,
        Scala.seq(List.of(key)),
        Scala.seq(List.of()),
        true,
        false,
        true);
  }

  /** The test that an expression calls, if it is such a call. */
  public static Optional<KeyTest> in(Expression expression) {
    return expression instanceof Invoke call
            && call.targetObject() instanceof Literal target
            && target.value() instanceof KeyTest test
        ? Optional.of(test)
        : Optional.empty();
  }

  public boolean mayHold(long key) {
    return off
        || (filter.isBitmap()
            ? counted(KeyBitmap.test(words(), filter.firstWord(), key) == 1)
            : mayHoldHash(XXH64.hashLong(key, BloomWords.SEED)));
  }

  public boolean mayHold(Decimal key) {
    return mayHold(key.toUnscaledLong());
  }

  public boolean mayHold(UTF8String key) {
    return off || mayHoldHash(XXH64.hashUTF8String(key, BloomWords.SEED));
  }

  public boolean isOff() {
    return off;
  }

  /** Replaces each key with 1 if the filter may hold it, and else 0. */
  public void testNumbers(long[] keys, int count) {
    if (!filter.isBitmap()) {
      for (int i = 0; i < count; i++) {
        keys[i] = XXH64.hashLong(keys[i], BloomWords.SEED);
      }
      testHashes(keys, count);
      return;
    }
    long[] all = words();
    long firstWord = filter.firstWord();
    long held = 0;
    for (int i = 0; i < count; i++) {
      keys[i] = KeyBitmap.test(all, firstWord, keys[i]);
      held += keys[i];
    }
    count(count, held);
  }

  /**
   * Replaces each hash with 1 if the filter may hold it, and else 0. The loop has no branch, so the
   * processor waits for many of the filter's words at once.
   */
  public void testHashes(long[] hashes, int count) {
    long[] all = words();
    long held = 0;
    for (int i = 0; i < count; i++) {
      long missing = BloomWords.mask(hashes[i]) & ~all[BloomWords.position(hashes[i], all.length)];
      hashes[i] = ((missing | -missing) >>> 63) ^ 1;
      held += hashes[i];
    }
    count(count, held);
  }

  private boolean mayHoldHash(long hash) {
    long[] all = words();
    return counted(BloomWords.mayHold(all[BloomWords.position(hash, all.length)], hash));
  }

  private boolean counted(boolean holds) {
    count(1, holds ? 1 : 0);
    return holds;
  }

  private long[] words() {
    if (seen == 0) {
      words = filter.words().value();
    }
    return words;
  }

  private void count(long rows, long held) {
    boolean onTrial = seen < TRIAL_ROWS;
    seen += rows;
    kept += held;
    if (onTrial && seen >= TRIAL_ROWS) {
      off = persistence == Persistence.GIVES_UP && 10 * kept > 8 * seen;
    }
  }

  // Spark reuses a shuffle only where the plans beneath it are equal.
  @Override
  public boolean equals(Object other) {
    return other instanceof KeyTest test
        && test.filter.words().id() == filter.words().id()
        && test.persistence == persistence;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(filter.words().id());
  }

  @Override
  public String toString() {
    return "BellowsKeys#" + filter.words().id();
  }
}
