package dev.bellows.scan;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.types.StructType;

/** One task's copies of remote files, in Spark's local directories. Safe for several threads. */
public final class LocalCopies implements AutoCloseable {
  private static final AtomicLong EXECUTORS_BYTES = new AtomicLong();

  private final Queue<Path> files = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytes = new AtomicLong();

  /** What the copies of all tasks in this JVM take. */
  public static long bytesHeld() {
    return EXECUTORS_BYTES.get();
  }

  static void checkAllowed() {
    if (SparkEnv.get().serializerManager().encryptionEnabled()) {
      throw new UnsupportedPlanException(
          "remote files under spark.io.encryption.enabled, since it reads plain local copies");
    }
  }

  /** The share of a table's bytes that some of its columns take, going by their types. */
  static long estimate(long tableBytes, StructType wanted, StructType all) {
    return (long) ((double) tableBytes * wanted.defaultSize() / Math.max(1, all.defaultSize()));
  }

  /** A file with the copy's footer, and holes where its ranges belong. */
  Path create(SparseCopy parts) throws IOException {
    checkAllowed();
    ByteBuffer tail = parts.footer().tail();
    byte[] footer = parts.newFooter();
    reserve(
        parts.ranges().stream().mapToLong(SparseCopy.Range::length).sum()
            + tail.remaining()
            + footer.length);
    Path copy =
        SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2().toPath();
    files.add(copy);
    Files.write(copy, Footer.MARK, CREATE_NEW, SPARSE, WRITE);
    long end = parts.footer().fileLength();
    write(copy, end - tail.remaining(), tail);
    write(copy, end, ByteBuffer.wrap(footer));
    return copy;
  }

  static void fill(Path copy, StoredFile source, SparseCopy.Range range) throws IOException {
    write(copy, range.start(), ByteBuffer.wrap(source.read(range.start(), range.length())));
  }

  private static void write(Path copy, long position, ByteBuffer content) throws IOException {
    try (FileChannel file = FileChannel.open(copy, WRITE)) {
      for (long next = position; content.hasRemaining(); ) {
        next += file.write(content, next);
      }
    }
  }

  private void reserve(long more) {
    bytes.addAndGet(more);
    if (EXECUTORS_BYTES.addAndGet(more) > Settings.copySpaceBytes(SparkEnv.get().conf())) {
      throw new UnsupportedPlanException(
          "copying more than " + Settings.COPY_SPACE_KEY + " allows to local disk");
    }
  }

  // Spark removes its local directories at the end, and with them any file that would not go.
  @Override
  public void close() {
    for (Path file = files.poll(); file != null; file = files.poll()) {
      file.toFile().delete();
    }
    EXECUTORS_BYTES.addAndGet(-bytes.getAndSet(0));
  }
}
