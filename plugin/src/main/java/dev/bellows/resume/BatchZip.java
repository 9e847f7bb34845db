package dev.bellows.resume;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * Puts the columns that were computed for some rows after those rows' own. The two sides may be cut
 * into batches differently. The results are asked for first, since that may be what brings the
 * rows.
 */
public final class BatchZip implements Iterator<Batch> {
  private final RowRanges rows;
  private final RowRanges results;

  public BatchZip(RowRanges rows, RowRanges results) {
    this.rows = rows;
    this.results = results;
  }

  @Override
  public boolean hasNext() {
    return results.remaining() > 0;
  }

  @Override
  public Batch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int count = Math.min(results.remaining(), rows.remaining());
    if (count == 0) {
      throw new IllegalStateException("a function gave more results than it had got rows");
    }
    List<Column> columns = new ArrayList<>(rows.take(count).columns());
    columns.addAll(results.take(count).columns());
    return new Batch(count, columns);
  }
}
