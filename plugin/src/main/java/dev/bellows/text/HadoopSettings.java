package dev.bellows.text;

import com.google.common.collect.Streams;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * Sends Hadoop's settings to the tasks. Spark's way compresses each of a thousand settings apart,
 * which a small scan would pay for twice.
 */
final class HadoopSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Each key is followed by its value. */
  private final Broadcast<String[]> texts;

  private transient @Nullable Configuration settings;

  HadoopSettings(Configuration settings, SparkContext spark) {
    texts =
        spark.broadcast(
            Streams.stream(settings)
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toArray(String[]::new),
            Scala.tag(String[].class));
  }

  Configuration get() {
    if (settings == null) {
      settings = new Configuration(false);
      String[] all = texts.value();
      for (int i = 0; i < all.length; i += 2) {
        settings.set(all[i], all[i + 1]);
      }
    }
    return settings;
  }
}
