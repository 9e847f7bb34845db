package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.util.HyperLogLogPlusPlusHelper;

/**
 * {@code approx_count_distinct}: the registers of Spark's HyperLogLog++ sketch, ten to a word. It
 * takes {@link RegisterRank}s, or buffers as {@link SparseWords}. The buffer that it gives is a
 * struct of the words.
 */
public final class SketchAccumulator implements Accumulator {
  /** Takes the relative standard deviation that the user asked for. */
  public record Factory(double deviation) implements Accumulator.Factory {
    @Override
    public Accumulator create() {
      return new SketchAccumulator(this);
    }

    /** The number of bits of a hash that choose the register. */
    public int precision() {
      double rootOfRegisters = 1.04 / new HyperLogLogPlusPlusHelper(deviation).trueRsd();
      return Long.numberOfTrailingZeros(Math.round(rootOfRegisters * rootOfRegisters));
    }
  }

  private static final int REGISTER_BITS = 6;
  private static final int REGISTER_MASK = (1 << REGISTER_BITS) - 1;
  private static final int REGISTERS_PER_WORD = Long.SIZE / REGISTER_BITS;
  private static final int MIN_PRECISION = 4;

  private final HyperLogLogPlusPlusHelper spark;
  private final int precision;
  private final double sparseLimit;
  private final long[] words;
  private final UnsafeRowWriter asRow;
  private int used;

  private SketchAccumulator(Factory factory) {
    spark = new HyperLogLogPlusPlusHelper(factory.deviation);
    precision = factory.precision();
    sparseLimit = HyperLogLogPlusPlusHelper.THRESHOLDS()[precision - MIN_PRECISION];
    words = new long[spark.numWords()];
    asRow = new UnsafeRowWriter(words.length);
  }

  @Override
  public void clear() {
    Arrays.fill(words, 0);
    used = 0;
  }

  @Override
  public void addValues(CallbackVector[] fields, int first, int end) {
    for (int at = first; at < end; at++) {
      if (!fields[0].isNull(at)) {
        int both = (int) fields[0].bits(at);
        int register = both & ((1 << precision) - 1);
        raise(register / REGISTERS_PER_WORD, register % REGISTERS_PER_WORD, both >>> precision);
      }
    }
  }

  @Override
  public void addBuffer(long address, int length) {
    for (long at = address; at < address + length; at += SparseWords.ENTRY_BYTES) {
      int position = Bytes.intAt(at);
      long word = Bytes.longAt(at + Integer.BYTES);
      for (int slot = 0; word != 0; slot++, word >>>= REGISTER_BITS) {
        if ((word & REGISTER_MASK) != 0) {
          raise(position, slot, word & REGISTER_MASK);
        }
      }
    }
  }

  @Override
  public void writeBuffer(CallbackVector result, int row) {
    for (int position = 0; position < words.length; position++) {
      result.field(position).setBits(row, words[position]);
    }
  }

  @Override
  public void writeResult(CallbackVector result, int row) {
    result.setBits(row, estimate());
  }

  /** A small count comes from the empty registers alone, which spares a pass over them all. */
  private long estimate() {
    double registers = 1 << precision;
    double linear = registers * Math.log(registers / (registers - used));
    if (linear <= sparseLimit) {
      return Math.round(linear);
    }
    for (int position = 0; position < words.length; position++) {
      asRow.write(position, words[position]);
    }
    return spark.query(asRow.getRow(), 0);
  }

  private void raise(int position, int slot, long rank) {
    int shift = slot * REGISTER_BITS;
    long old = (words[position] >>> shift) & REGISTER_MASK;
    if (rank > old) {
      words[position] += (rank - old) << shift;
      used += old == 0 ? 1 : 0;
    }
  }
}
