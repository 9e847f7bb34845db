package dev.bellows.pages;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.parquet.hadoop.BadConfigurationException;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** A codec and its buffers, which all the files of one thread can share. */
@SuppressWarnings("deprecation") // Spark 3.5's Parquet takes only the deprecated compressor.
public final class PageCompressor implements AutoCloseable {
  private static final int FIRST_BUFFER_BYTES = 64 << 10;

  private final CodecFactory codecs;
  private final CodecFactory.BytesCompressor compressor;

  /**
   * @param settings Hadoop's and Parquet's for the codec, such as its level
   */
  public PageCompressor(CompressionCodecName codec, Configuration settings) {
    codecs =
        new CodecFactory(settings, FIRST_BUFFER_BYTES) {
          /** Parquet's own would share the settings of the first codec that the JVM made. */
          @Override
          protected @Nullable CompressionCodec getCodec(CompressionCodecName name) {
            String type = name.getHadoopCompressionCodecClassName();
            return type == null
                ? null
                : (CompressionCodec) ReflectionUtils.newInstance(load(type), settings);
          }
        };
    compressor =
        codec == CompressionCodecName.SNAPPY ? new SnappyPages() : codecs.getCompressor(codec);
  }

  /** A codec such as LZO's comes with the job, and not with Parquet. */
  private static Class<?> load(String type) {
    try {
      return Class.forName(type);
    } catch (ClassNotFoundException notBesideParquet) {
      Class<?> ofTheJob = new Configuration(false).getClassByNameOrNull(type);
      if (ofTheJob == null) {
        throw new BadConfigurationException("Class " + type + " was not found", notBesideParquet);
      }
      return ofTheJob;
    }
  }

  CodecFactory.BytesCompressor forParquet() {
    return compressor;
  }

  @Override
  public void close() {
    if (compressor instanceof SnappyPages) {
      compressor.release();
    }
    codecs.release();
  }
}
