package dev.bellows.cache;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockEncoder;
import dev.bellows.columnar.Blocks;
import dev.bellows.columnar.Column;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Stores each column of a batch as a block of its own, so that a query unpacks only those that it
 * reads. They travel in Spark's own class, which Kryo knows. Not safe for several threads.
 */
final class PackedColumns {
  /** The last byte of a stored column. */
  private static final byte PLAIN = 0;

  private static final byte COMPRESSED = 1;

  /** A column that shrinks less is not worth decompressing for each query. */
  private static final double WORTH = 0.8;

  private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();

  private final List<DataType> types;
  private final List<ValueType> valueTypes;
  private final BlockEncoder encoder = new BlockEncoder();

  PackedColumns(List<DataType> types) {
    this.types = types;
    valueTypes = Types.of(types);
  }

  /** Cuts the batch into parts of at most so many rows. They hold none of its memory. */
  List<CachedBatch> pack(Batch batch, int partRows, boolean compresses) {
    int[] rows = IntStream.range(0, batch.rows()).toArray();
    ColumnarBatch view = batch.forSpark(types);
    List<CachedBatch> parts = new ArrayList<>();
    for (int from = 0; from < batch.rows(); from += partRows) {
      int count = Math.min(partRows, batch.rows() - from);
      byte[][] stored = new byte[types.size()][];
      List<Object> statistics = new ArrayList<>();
      for (int i = 0; i < stored.length; i++) {
        Column column = batch.columns().get(i);
        byte[] block = encoder.encode(new Batch(batch.rows(), List.of(column)), rows, from, count);
        // Numbers are bit-packed already.
        stored[i] = store(block, compresses && column.layout().width() == 0);
        Collections.addAll(
            statistics, ColumnStatistics.of(column, view.column(i), from, from + count));
      }
      parts.add(
          new DefaultCachedBatch(count, stored, new GenericInternalRow(statistics.toArray())));
    }
    return parts;
  }

  Batch unpack(CachedBatch batch, List<Integer> positions) {
    byte[][] stored = ((DefaultCachedBatch) batch).buffers();
    return new Batch(
        batch.numRows(),
        positions.stream()
            .map(
                i ->
                    Blocks.onHeap(new Block(0, load(stored[i])), List.of(valueTypes.get(i)))
                        .columns()
                        .get(0))
            .toList());
  }

  private static byte[] store(byte[] block, boolean mayCompress) {
    byte[] compressed =
        mayCompress ? new LZ4CompressorWithLength(LZ4.fastCompressor()).compress(block) : block;
    boolean pays = compressed.length < WORTH * block.length;
    byte[] chosen = pays ? compressed : block;
    byte[] stored = Arrays.copyOf(chosen, chosen.length + 1);
    stored[chosen.length] = pays ? COMPRESSED : PLAIN;
    return stored;
  }

  private static byte[] load(byte[] stored) {
    int length = stored.length - 1;
    return stored[length] == COMPRESSED
        ? new LZ4DecompressorWithLength(LZ4.safeDecompressor()).decompress(stored, 0, length)
        : Arrays.copyOf(stored, length);
  }
}
