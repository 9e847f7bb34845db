package dev.bellows.write;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives Delta's writes Bellows' encoder, where Delta is loaded in a version whose write is known.
 * Only the build for Spark 4.1 has the classes that do the work.
 */
final class DeltaWrites {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaWrites.class);

  /** {@code DeltaWrite} repeats the steps of these. Another may have one more. */
  private static final List<String> KNOWN_VERSIONS = List.of("4.4.0", "4.4.1");

  private static final Supplier<Runnable> WATCH = Suppliers.memoize(DeltaWrites::load);

  private DeltaWrites() {}

  /** Call it on a thread before a command starts its transaction there. */
  static void watchThisThread() {
    WATCH.get().run();
  }

  private static Runnable load() {
    Object version = null;
    try {
      version = Class.forName("io.delta.package").getMethod("VERSION").invoke(null);
      if (KNOWN_VERSIONS.contains(String.valueOf(version))) {
        return Class.forName("dev.bellows.write.DeltaObserver")
            .asSubclass(Runnable.class)
            .getDeclaredConstructor()
            .newInstance();
      }
    } catch (ReflectiveOperationException | LinkageError e) {
      LOG.debug("Bellows does not join Delta's writes", e);
    }
    if (version != null) {
      LOG.warn(
          "Delta {} encodes its own files: Bellows knows the writes of {} on Spark 4.1",
          version,
          KNOWN_VERSIONS);
    }
    return () -> {};
  }
}
