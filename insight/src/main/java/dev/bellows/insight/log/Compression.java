package dev.bellows.insight.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.ning.compress.lzf.LZFInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import org.xerial.snappy.SnappyInputStream;

/** Tells a log's codec by its first bytes, since copies of logs often lose their suffix. */
final class Compression {
  private static final int MAGIC_BYTES = 8;

  private Compression() {}

  static InputStream decode(InputStream stored) throws IOException {
    InputStream in = new BufferedInputStream(stored, 1 << 15);
    in.mark(MAGIC_BYTES);
    String magic = new String(in.readNBytes(MAGIC_BYTES), ISO_8859_1);
    in.reset();
    if (magic.startsWith("(\u00b5/\u00fd")) {
      // A log that is still being written ends inside a frame.
      return new ZstdInputStreamNoFinalizer(in).setContinuous(true);
    } else if (magic.startsWith("LZ4Block")) {
      return new LZ4BlockInputStream(in, /* stopOnEmptyBlock= */ false);
    } else if (magic.startsWith("\u0082SNAPPY")) {
      return new SnappyInputStream(in, Lines.MAX_BYTES);
    } else if (magic.startsWith("\u001f\u008b")) {
      return new GZIPInputStream(in, 1 << 15);
    }
    return magic.startsWith("ZV") ? new LZFInputStream(in) : in;
  }
}
