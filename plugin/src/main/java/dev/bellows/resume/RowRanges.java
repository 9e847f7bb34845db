package dev.bellows.resume;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockEncoder;
import dev.bellows.columnar.Blocks;
import dev.bellows.engine.plan.ValueType;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Reads a stream of batches in ranges of rows of the reader's choice. */
public final class RowRanges {
  private final Iterator<Batch> batches;
  private final List<ValueType> types;
  private final BlockEncoder encoder = new BlockEncoder();
  private Batch batch = new Batch(0, List.of());
  private int position;
  private int[] rowNumbers = new int[0];

  public RowRanges(Iterator<Batch> batches, List<ValueType> types) {
    this.batches = batches;
    this.types = types;
  }

  /**
   * The rows left in the current batch. If there are none it moves on to the next, which ends the
   * life of what was taken before. It is 0 only at the end.
   */
  public int remaining() {
    while (position == batch.rows() && batches.hasNext()) {
      batch = batches.next();
      position = 0;
    }
    return batch.rows() - position;
  }

  /** The next of the {@link #remaining} rows. Only a part of a batch is copied. */
  Batch take(int rows) {
    Batch taken = rows == batch.rows() ? batch : Blocks.onHeap(pack(0, types.size(), rows), types);
    skip(rows);
    return taken;
  }

  /** The size of some columns of the next of the {@link #remaining} rows. */
  public long bytes(int fromColumn, int toColumn, int rows) {
    return columns(fromColumn, toColumn).bytes(position, position + rows);
  }

  /** Some columns of the next of the {@link #remaining} rows. The cursor stays where it is. */
  public Block pack(int fromColumn, int toColumn, int rows) {
    if (rowNumbers.length < batch.rows()) {
      rowNumbers = IntStream.range(0, batch.rows()).toArray();
    }
    return new Block(0, encoder.encode(columns(fromColumn, toColumn), rowNumbers, position, rows));
  }

  public void skip(int rows) {
    position += rows;
  }

  private Batch columns(int from, int to) {
    return new Batch(batch.rows(), batch.columns().subList(from, to));
  }
}
