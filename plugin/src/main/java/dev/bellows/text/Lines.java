package dev.bellows.text;

import java.io.IOException;
import org.apache.spark.unsafe.Platform;

/**
 * A cursor over the lines of one split of a file, as Hadoop's line reader would give them. It
 * throws an {@link IOException} undeclared, since Spark tells a corrupt or missing file by its
 * class.
 */
abstract class Lines implements AutoCloseable {
  private static final byte[] NO_BYTES = new byte[0];

  /** Holds the current line, without its separator, until the next call of {@link #advance}. */
  byte[] bytes = NO_BYTES;

  int from;
  int to;
  private boolean isClosed;

  /** False at the end, where it closes the file. */
  final boolean advance() {
    try {
      if (!isClosed && !read()) {
        close();
      }
    } catch (IOException e) {
      Platform.throwException(e);
    }
    return !isClosed;
  }

  @Override
  public final void close() {
    if (!isClosed) {
      isClosed = true;
      // The task holds on to this until it ends.
      bytes = NO_BYTES;
      try {
        closeFile();
      } catch (IOException e) {
        Platform.throwException(e);
      }
    }
  }

  abstract boolean read() throws IOException;

  abstract void closeFile() throws IOException;
}
