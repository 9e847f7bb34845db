package dev.bellows.text;

import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;

/**
 * The lines of an uncompressed file that end in LF, CR or CRLF, left in place in a buffer. A split
 * has the lines that start after its first byte, up to the byte after its last.
 */
final class PlainLines extends Lines {
  private static final int READ_BYTES = 128 << 10;
  private static final int LEAST_BYTES = 4 << 10;
  private static final int MOST_BYTES = Integer.MAX_VALUE - 64;
  private static final byte LF = '\n';
  private static final byte CR = '\r';
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** Spark knows more endings of compressed files than Hadoop does. */
  private static final Pattern PLAIN_NAME =
      Pattern.compile("(?i)[^.]*|.*\\.(csv|tsv|psv|txt|dat|log|tbl|json|jsonl|ndjson)");

  private final FSDataInputStream input;
  private final long end;

  /** The place in the file of the buffer's first byte. */
  private long offset;

  private int next;
  private int filled;
  private boolean isDrained;
  private boolean isInEarlierLine;

  PlainLines(FSDataInputStream input, long start, long length) {
    this.input = input;
    offset = start;
    end = start + length;
    isInEarlierLine = start != 0;
    bytes = new byte[(int) Math.min(READ_BYTES, length + LEAST_BYTES)];
  }

  static boolean canRead(Path file, Configuration hadoop) {
    return PLAIN_NAME.matcher(file.getName()).matches()
        && hadoop.get(LineRecordReader.MAX_LINE_LENGTH) == null
        && new CompressionCodecFactory(hadoop).getCodec(file) == null;
  }

  @Override
  boolean read() throws IOException {
    if ((isInEarlierLine && !skipEarlierLine()) || offset + next > end) {
      return false;
    }
    int at = Bytes.find(bytes, next, filled, LF, CR);
    while (!isDrained && (at == filled || (at == filled - 1 && bytes[at] == CR))) {
      at -= next;
      fill();
      at = Bytes.find(bytes, at, filled, LF, CR);
    }
    from = next;
    to = at;
    boolean isCrLf = at + 1 < filled && bytes[at] == CR && bytes[at + 1] == LF;
    next = Math.min(filled, at + (isCrLf ? 2 : 1));
    if (offset + from == 0
        && Arrays.equals(bytes, 0, Math.min(to, 3), BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)) {
      from = BYTE_ORDER_MARK.length;
    }
    return from < next;
  }

  /** It is not kept, and not followed beyond the split, since it may cross many. */
  private boolean skipEarlierLine() throws IOException {
    isInEarlierLine = false;
    input.seek(offset);
    while (!isDrained && Bytes.find(bytes, 0, filled, LF, CR) == filled) {
      next = filled;
      if (offset + next > end) {
        return false;
      }
      fill();
    }
    return read();
  }

  /** Moves the unread bytes to the buffer's start, and reads more. */
  private void fill() throws IOException {
    if (next > 0) {
      System.arraycopy(bytes, next, bytes, 0, filled - next);
      offset += next;
      filled -= next;
      next = 0;
    } else if (filled == MOST_BYTES) {
      throw new IOException("Too many bytes before newline: " + filled);
    } else if (filled == bytes.length) {
      bytes = Arrays.copyOf(bytes, (int) Math.min(2L * filled, MOST_BYTES));
    }
    int count = input.read(bytes, filled, Math.min(READ_BYTES, bytes.length - filled));
    isDrained = count <= 0;
    filled += Math.max(count, 0);
  }

  @Override
  void closeFile() throws IOException {
    input.close();
  }
}
