package dev.bellows.task;

import com.google.common.collect.AbstractIterator;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockBuffer;
import dev.bellows.engine.plan.Input;
import dev.bellows.interop.Scala;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/**
 * One {@link Source.Upstream}: its first blocks, which are held, and the rest, which streams. It
 * can be iterated any number of times. Once a reader has gone past what is held, the next one reads
 * the partition from its source again.
 */
final class UpstreamBlocks implements Iterable<Block> {
  private final Source.Upstream source;
  private final TaskContext task;
  private final Supplier<Iterator<Block>> partition;
  private final BlockBuffer held;
  private final Iterator<Block> rest;
  private boolean isWhole;
  private boolean restWasRead;

  UpstreamBlocks(Source.Upstream source, List<RDD<Block>> upstream, TaskContext task) {
    this.source = source;
    this.task = task;
    partition = () -> Scala.iterator(upstream.get(source.rdd()).iterator(source.partition(), task));
    held = BlockBuffer.of(task);
    rest = partition.get();
  }

  /** Holds about so many more bytes of Spark's row format, or all there is if it may not stream. */
  void hold(long bytes) {
    long end = held.rowFormatBytes() + bytes;
    while (!isWhole && (!source.mayStream() || held.rowFormatBytes() < end)) {
      if (rest.hasNext()) {
        held.add(rest.next());
      } else {
        isWhole = true;
      }
    }
  }

  boolean isWhole() {
    return isWhole;
  }

  long heldRows() {
    return held.rows();
  }

  PackedRows rows() {
    return new PackedRows(
        this,
        isWhole ? held.rows() : Input.Batches.MANY_ROWS,
        held.rowBytes(),
        source.types(),
        held::clear);
  }

  @Override
  public Iterator<Block> iterator() {
    if (isWhole) {
      return held.iterator();
    }
    boolean startsOver = restWasRead;
    return new AbstractIterator<>() {
      private final Iterator<Block> first = held.iterator();
      private @Nullable Iterator<Block> second;

      @Override
      protected @Nullable Block computeNext() {
        if (!startsOver && first.hasNext()) {
          return first.next();
        }
        if (second == null) {
          // This may be the engine's thread.
          TaskContext$.MODULE$.setTaskContext(task);
          restWasRead = true;
          held.clear();
          second = startsOver ? partition.get() : rest;
        }
        return second.hasNext() ? second.next() : endOfData();
      }
    };
  }
}
