package dev.bellows.write;

import com.google.common.base.Preconditions;
import dev.bellows.columnar.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Walks the rows of a task's batches, so that Spark's or Iceberg's own code can deal each to its
 * file. No value is read on the way: a file only notes the row's position, and encodes its rows a
 * column at a time when the batch ends.
 *
 * <p>Each row that is taken from {@link #rows} must go to {@link #giveTo} or {@link #passOver}
 * before the iterator is next called. The last row of a batch has it encoded, so an error of the
 * encoder reaches the caller where that of Spark's writer would.
 */
final class BatchCursor {
  private final Iterator<Batch> batches;
  private final List<BatchFile> waiting = new ArrayList<>();
  private Batch batch = new Batch(0, List.of());
  private int next;

  /** Each batch need be valid only until the iterator is next called. */
  BatchCursor(Iterator<Batch> batches) {
    this.batches = batches;
  }

  /**
   * Moves the cursor. Call it once.
   *
   * @param standIn gives the row that the dealer sees for the one at the cursor
   */
  Iterator<InternalRow> rows(Supplier<InternalRow> standIn) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return next < batch.rows() || pull();
      }

      @Override
      public InternalRow next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        next++;
        return standIn.get();
      }
    };
  }

  Batch batch() {
    return batch;
  }

  /** Of the present row in the batch. */
  int position() {
    return next - 1;
  }

  void giveTo(BatchFile file) {
    if (file.select(batch, position())) {
      waiting.add(file);
    }
    passOver();
  }

  /** Leaves the present row, which goes to no further file. */
  void passOver() {
    if (next == batch.rows()) {
      waiting.forEach(BatchFile::encodeSelected);
      waiting.clear();
    }
  }

  private boolean pull() {
    Preconditions.checkState(waiting.isEmpty(), "the last row of a batch went to no file");
    while (next == batch.rows() && batches.hasNext()) {
      batch = batches.next();
      next = 0;
    }
    return next < batch.rows();
  }
}
