package dev.bellows.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Range;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.crypto.InternalFileDecryptor;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** The end of a Parquet file: its metadata, their length and the format's mark. */
public final class Footer {
  static final byte[] MARK = "PAR1".getBytes(US_ASCII);

  private static final int TRAILER_BYTES = Integer.BYTES + MARK.length;

  /** Holds most footers, so that one request is enough. */
  private static final int GUESS_BYTES = 32 << 10;

  /** Without options, Parquet 1.17 reads no footer. */
  public static final ParquetReadOptions OPTIONS =
      HadoopReadOptions.builder(new Configuration(false)).build();

  private final long fileLength;
  private final byte[] tail;
  private final int metadataLength;

  private Footer(long fileLength, byte[] tail, int metadataLength) {
    this.fileLength = fileLength;
    this.tail = tail;
    this.metadataLength = metadataLength;
  }

  static Footer read(StoredFile file) throws IOException {
    long length = file.length();
    int size = (int) Math.min(length, GUESS_BYTES);
    byte[] tail = file.read(length - size, size);
    if (size < TRAILER_BYTES
        || !Arrays.equals(tail, size - MARK.length, size, MARK, 0, MARK.length)) {
      throw new IOException("it does not end as a plain Parquet file does");
    }
    int metadata =
        ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(size - TRAILER_BYTES);
    if (metadata < 0 || metadata > length - TRAILER_BYTES) {
      throw new IOException("its footer claims " + metadata + " bytes");
    }
    int needed = Math.addExact(metadata, TRAILER_BYTES);
    return new Footer(length, needed > size ? file.read(length - needed, needed) : tail, metadata);
  }

  /** The bytes that end a file with this metadata. */
  static byte[] write(FileMetaData metadata) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, bytes);
    BytesUtils.writeIntLittleEndian(bytes, bytes.size());
    bytes.write(MARK);
    return bytes.toByteArray();
  }

  long fileLength() {
    return fileLength;
  }

  /** The last bytes of the file, which may hold more than the footer. */
  ByteBuffer tail() {
    return ByteBuffer.wrap(tail);
  }

  /** Where in the file the metadata and what follows them lie. */
  Range<Long> bytes() {
    return Range.closedOpen(fileLength - TRAILER_BYTES - metadataLength, fileLength);
  }

  /** With the row groups whose middles lie in a range of bytes. */
  Contents parse(long start, long length) throws IOException {
    Parser parser = new Parser();
    ParquetMetadata parsed =
        parser.readParquetMetadata(
            metadata(), ParquetMetadataConverter.range(start, start + length));
    return new Contents(parsed, parser.raw);
  }

  /** As it is stored, for a caller that changes it. */
  FileMetaData raw() throws IOException {
    return Util.readFileMetaData(metadata());
  }

  private ByteArrayInputStream metadata() {
    return new ByteArrayInputStream(
        tail, tail.length - TRAILER_BYTES - metadataLength, metadataLength);
  }

  /** Keeps what it converts, which saves decoding the footer twice. */
  private static final class Parser extends ParquetMetadataConverter {
    private FileMetaData raw = new FileMetaData();

    Parser() {
      super(OPTIONS);
    }

    @Override
    public ParquetMetadata fromParquetMetadata(
        FileMetaData stored,
        InternalFileDecryptor decryptor,
        boolean encrypted,
        Map<RowGroup, Long> firstRows)
        throws IOException {
      raw = stored;
      return super.fromParquetMetadata(stored, decryptor, encrypted, firstRows);
    }
  }
}
