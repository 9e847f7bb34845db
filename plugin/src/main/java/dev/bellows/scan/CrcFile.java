package dev.bellows.scan;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.bellows.engine.plan.UnsupportedPlanException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.CRC32;

/**
 * The checksums that Hadoop keeps beside a local file, one for each block of bytes, and that its
 * reader verifies. The engine does not use that reader, and this takes a quarter less time.
 */
final class CrcFile {
  /** The letters "crc" and a zero, before the size of a block. */
  private static final int MARK = 0x63726300;

  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  /** Longer ranges are cut, so that threads share them and a kill is noticed. */
  private static final int CHECK_BYTES = 4 << 20;

  /** Stays in the processor's cache between the read and the sum. */
  private static final int BUFFER_BYTES = 128 << 10;

  /** Only a collection frees a direct buffer, so they are used again. */
  private static final Queue<ByteBuffer> BUFFERS = new ConcurrentLinkedQueue<>();

  private final Path data;
  private final long dataLength;
  private final StoredFile sums;
  private final int blockBytes;
  private final PassedRanges passed;

  private CrcFile(Path data, Path sums, int blockBytes) throws IOException {
    this.data = data;
    this.sums = new StoredFile.Local(sums);
    this.blockBytes = blockBytes;
    passed = PassedRanges.of(CrcFile.class, data, sums);
    dataLength = Files.size(data);
  }

  /** Empty if there is none that Hadoop would use. */
  static Optional<CrcFile> beside(Path data) throws IOException {
    Path sums = data.resolveSibling("." + data.getFileName() + ".crc");
    if (!sums.toFile().canRead() || Files.size(sums) < HEADER_BYTES) {
      return Optional.empty();
    }
    ByteBuffer header = ByteBuffer.wrap(new StoredFile.Local(sums).read(0, HEADER_BYTES));
    if (header.getInt() != MARK) {
      return Optional.empty();
    }
    int blockBytes = header.getInt();
    if (blockBytes <= 0) {
      throw damaged(data);
    }
    return Optional.of(new CrcFile(data, sums, blockBytes));
  }

  /** What is still to do for the blocks that hold these bytes. */
  List<FetchOrCheck> checks(List<Range<Long>> wanted) {
    RangeSet<Long> blocks = TreeRangeSet.create();
    for (Range<Long> bytes : wanted) {
      long end = Math.min(dataLength, blocksIn(bytes.upperEndpoint()) * blockBytes);
      blocks.add(
          Range.closedOpen(Math.min(end, bytes.lowerEndpoint() / blockBytes * blockBytes), end));
    }
    long step = blocksIn(CHECK_BYTES) * blockBytes;
    List<FetchOrCheck> checks = new ArrayList<>();
    for (Range<Long> range : passed.missing(blocks).asRanges()) {
      for (long next = range.lowerEndpoint(); next < range.upperEndpoint(); next += step) {
        long start = next;
        long end = Math.min(range.upperEndpoint(), start + step);
        checks.add(passed.check(Range.closedOpen(start, end), () -> verify(start, end)));
      }
    }
    return checks;
  }

  private long blocksIn(long bytes) {
    return (bytes + blockBytes - 1) / blockBytes;
  }

  private void verify(long start, long end) throws IOException {
    ByteBuffer expected =
        ByteBuffer.wrap(
            sums.read(
                HEADER_BYTES + start / blockBytes * Integer.BYTES,
                Math.toIntExact(blocksIn(end - start) * Integer.BYTES)));
    ByteBuffer buffer =
        Objects.requireNonNullElseGet(
            BUFFERS.poll(), () -> ByteBuffer.allocateDirect(BUFFER_BYTES));
    try (FileChannel file = FileChannel.open(data)) {
      CRC32 sum = new CRC32();
      long blockEnd = Math.min(end, start + blockBytes);
      for (long position = start; position < end; ) {
        int read =
            file.read(buffer.clear().limit((int) Math.min(BUFFER_BYTES, end - position)), position);
        if (read < 0) {
          throw new EOFException(data + " has become shorter");
        }
        for (int done = 0; done < read; ) {
          int part = (int) Math.min(read - done, blockEnd - position);
          sum.update(buffer.limit(done + part).position(done));
          done += part;
          position += part;
          if (position == blockEnd) {
            if ((int) sum.getValue() != expected.getInt()) {
              throw damaged(data);
            }
            sum.reset();
            blockEnd = Math.min(end, blockEnd + blockBytes);
          }
        }
      }
    } finally {
      BUFFERS.add(buffer);
    }
  }

  private static UnsupportedPlanException damaged(Path data) {
    return new UnsupportedPlanException("a file that fails its checksums (" + data + ")");
  }
}
