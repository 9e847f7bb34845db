package dev.bellows.columnar;

import com.google.common.collect.AbstractIterator;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Holds a task's blocks in Spark's execution memory, and moves them to a local file when Spark
 * wants the memory back. It is emptied when the task ends, if not before.
 */
public final class BlockBuffer extends MemoryConsumer implements Iterable<Block> {
  private static final long RESERVATION_BYTES = 1L << 20;

  private record Spilled(int partition, long offset, int length) {}

  private final TaskContext task;
  private final List<Spilled> spilled = new ArrayList<>();
  private final List<Block> held = new ArrayList<>();
  private @Nullable File path;
  private @Nullable RandomAccessFile file;
  private long heldBytes;
  private long rows;
  private long rowFormatBytes;
  private long rowBytes;

  private BlockBuffer(TaskContext task) {
    super(task.taskMemoryManager(), task.taskMemoryManager().pageSizeBytes(), MemoryMode.ON_HEAP);
    this.task = task;
  }

  public static BlockBuffer of(TaskContext task) {
    BlockBuffer buffer = new BlockBuffer(task);
    task.addTaskCompletionListener((TaskCompletionListener) ended -> buffer.clear());
    return buffer;
  }

  public void add(Block block) {
    long missing;
    synchronized (this) {
      held.add(block);
      heldBytes += block.bytes().length;
      rows += block.rows();
      rowFormatBytes += block.rowFormatBytes();
      rowBytes = Math.max(rowBytes, block.rowBytes());
      missing = heldBytes - getUsed();
    }
    // Outside the lock, because the memory manager calls spill() while it holds its own.
    if (missing > 0 && acquireMemory(missing + RESERVATION_BYTES) < missing) {
      spill(Long.MAX_VALUE, this);
    }
  }

  public synchronized long rows() {
    return rows;
  }

  public synchronized long rowFormatBytes() {
    return rowFormatBytes;
  }

  /** The mean size of a row, in the block where that is greatest. */
  public synchronized long rowBytes() {
    return rowBytes;
  }

  /** The blocks in the order in which they were added, as often as asked. */
  @Override
  public synchronized Iterator<Block> iterator() {
    return IntStream.range(0, spilled.size() + held.size()).mapToObj(this::get).iterator();
  }

  /** The same once, after which it is empty. */
  public Iterator<Block> drain() {
    Iterator<Block> blocks = iterator();
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Block computeNext() {
        if (blocks.hasNext()) {
          return blocks.next();
        }
        clear();
        return endOfData();
      }
    };
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    writeHeld();
    return release();
  }

  public void clear() {
    synchronized (this) {
      spilled.clear();
      held.clear();
      heldBytes = 0;
      rows = 0;
      rowFormatBytes = 0;
      rowBytes = 0;
    }
    release();
    deleteFile();
  }

  private long release() {
    long bytes = getUsed();
    freeMemory(bytes);
    return bytes;
  }

  private synchronized Block get(int index) {
    if (index >= spilled.size()) {
      return held.get(index - spilled.size());
    }
    Spilled place = spilled.get(index);
    byte[] bytes = new byte[place.length()];
    try {
      Objects.requireNonNull(file).seek(place.offset());
      file.readFully(bytes);
      return new Block(place.partition(), SpillCipher.decrypt(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException("Could not read buffered rows from " + path, e);
    }
  }

  private synchronized void writeHeld() {
    if (held.isEmpty()) {
      return;
    }
    try {
      if (file == null) {
        path = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2();
        file = new RandomAccessFile(path, "rw");
      }
      file.seek(file.length());
      for (Block block : held) {
        byte[] bytes = SpillCipher.encrypt(block.bytes());
        spilled.add(new Spilled(block.partition(), file.getFilePointer(), bytes.length));
        file.write(bytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Could not spill buffered rows to " + path, e);
    }
    task.taskMetrics().incMemoryBytesSpilled(heldBytes);
    task.taskMetrics().incDiskBytesSpilled(heldBytes);
    held.clear();
    heldBytes = 0;
  }

  private synchronized void deleteFile() {
    if (file == null || path == null) {
      return;
    }
    try {
      file.close();
      file = null;
      Files.deleteIfExists(path.toPath());
    } catch (IOException e) {
      throw new UncheckedIOException("Could not delete " + path, e);
    }
  }
}
