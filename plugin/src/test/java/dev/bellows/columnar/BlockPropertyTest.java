package dev.bellows.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.engine.plan.ValueType;
import dev.bellows.exchange.BlockSplitter;
import dev.bellows.exchange.Router;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.junit.jupiter.api.Test;

class BlockPropertyTest {
  private static final List<ValueType> LONGS = List.of(ValueType.Simple.INT64);

  private static Block pack(List<Long> values) {
    return new BlockSplitter(LONGS, Router.SINGLE, 0)
        .split(
            values.stream()
                .<InternalRow>map(value -> new GenericInternalRow(new Object[] {value}))
                .iterator())
        .next();
  }

  @Test
  void integersOfEveryWidthSurviveInJoinedBlocks() {
    Random random = new Random(1);
    for (int width = 0; width <= Long.SIZE; width++) {
      List<Long> all = new ArrayList<>();
      List<Block> blocks = new ArrayList<>();
      for (int block = 0; block < 20; block++) {
        long least = random.nextLong();
        List<Long> values = new ArrayList<>();
        for (int row = random.nextInt(70); row >= 0; row--) {
          long offset = width == 0 ? 0 : random.nextLong() >>> (Long.SIZE - width);
          values.add(block % 3 == 0 && random.nextInt(4) == 0 ? null : least + offset);
        }
        all.addAll(values);
        blocks.add(pack(values));
      }
      Batch batch = Blocks.onHeap(blocks.iterator(), LONGS).next();
      Column column = batch.columns().get(0);
      List<Long> read = new ArrayList<>();
      for (int row = 0; row < batch.rows(); row++) {
        read.add(column.isNull(row) ? null : column.bits(row));
      }
      assertThat(read).as("width " + width).isEqualTo(all);
    }
  }

  @Test
  void aTruncatedBlockIsRefused() {
    byte[] bytes = pack(new Random(2).longs(100).boxed().toList()).bytes();
    Block truncated = new Block(0, Arrays.copyOf(bytes, bytes.length / 2));
    assertThatThrownBy(() -> Blocks.onHeap(List.of(truncated).iterator(), LONGS).next())
        .isInstanceOf(IndexOutOfBoundsException.class);
  }
}
