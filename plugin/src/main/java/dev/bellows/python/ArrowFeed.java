package dev.bellows.python;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.Blocks;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.resume.RowRanges;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * Sends a partition's batches to a Python worker. A function such as {@code v - v.mean()} can tell
 * where a batch ends, so they are cut at the number of rows at which Spark cuts them.
 */
final class ArrowFeed {
  private final RowRanges input;
  private final List<ValueType> types;
  private final int keptColumns;
  private final Consumer<Block> kept;

  /** The first {@code keptColumns} go to {@code kept}, just before the others are sent. */
  ArrowFeed(Iterator<Batch> batches, List<ValueType> types, int keptColumns, Consumer<Block> kept) {
    input = new RowRanges(batches, types);
    this.types = types;
    this.keptColumns = keptColumns;
    this.kept = kept;
  }

  /** Writes one record batch of Arrow's stream format, or gives false if there are no more rows. */
  boolean send(DataOutputStream worker, BufferAllocator allocator, int maxRows, long maxBytes) {
    List<Block> parts = new ArrayList<>();
    int rowsLeft = maxRows;
    long bytesLeft = maxBytes;
    while (rowsLeft > 0 && bytesLeft > 0 && input.remaining() > 0) {
      int rows = Math.min(rowsLeft, input.remaining());
      while (rows > 1 && sentBytes(rows) > bytesLeft) {
        rows /= 2;
      }
      rowsLeft -= rows;
      bytesLeft -= sentBytes(rows);
      kept.accept(input.pack(0, keptColumns, rows));
      parts.add(input.pack(keptColumns, types.size(), rows));
      input.skip(rows);
    }
    if (parts.isEmpty()) {
      return false;
    }
    try (ArrowRecordBatch batch =
        Blocks.toArrow(parts, types.subList(keptColumns, types.size()), allocator)) {
      MessageSerializer.serialize(new WriteChannel(Channels.newChannel(worker)), batch);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException("Could not send a batch to Python", e);
    }
  }

  private long sentBytes(int rows) {
    return input.bytes(keptColumns, types.size(), rows);
  }
}
