package dev.bellows.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;

class PageCompressorTest {
  @Test
  @SuppressWarnings("deprecation")
  void freesSnappysBuffersWhenItIsClosed() throws IOException {
    int pageBytes = 4 << 20;
    long whileOpen;
    try (PageCompressor pages =
        new PageCompressor(CompressionCodecName.SNAPPY, new Configuration(false))) {
      pages.forParquet().compress(BytesInput.from(new byte[pageBytes]));
      whileOpen = directBytes();
    }
    assertThat(whileOpen - directBytes()).isGreaterThan(pageBytes);
  }

  private static long directBytes() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }
}
