package dev.bellows.settings;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext$;
import org.apache.spark.util.Utils;

/** The cores and native memory of one executor. */
public record Capacity(int cores, long memoryBytes) {
  private static final long MIB = 1L << 20;
  private static final long MIN_MIB_PER_CORE = 64;

  /** Spark refuses to start with less heap than about this. */
  private static final long MIN_HEAP_MIB = 480;

  // Spark's defaults.
  private static final long MIN_OVERHEAD_MIB = 384;
  private static final double OVERHEAD_FACTOR = 0.1;

  private static final String HEAP = "spark.executor.memory";
  static final String OFF_HEAP = "spark.memory.offHeap.size";
  private static final String OVERHEAD = "spark.executor.memoryOverhead";

  private static final List<String> JAVA_OPTIONS =
      List.of("spark.executor.defaultJavaOptions", "spark.executor.extraJavaOptions");
  private static final Pattern FIRST_HEAP =
      Pattern.compile(
          "(?<![\\w=-])(-Xms|-XX:InitialHeapSize=|-XX:MinHeapSize=)(\\d+[kKmMgGtT]?)\\b");

  /** Not a setting. It keeps a context that restarts from its old configuration from shrinking. */
  private static final String TAKEN = "spark.bellows.internal.takenFromHeap";

  /** Not a setting either. It marks a shared heap, and gives the JVM's part of the overhead. */
  private static final String SHARED = "spark.bellows.internal.overheadOfSharedHeap";

  /** With these the heap does not shrink when it is asked to. */
  private static final Pattern FIXED_HEAP =
      Pattern.compile(
          "-XX:\\+(UseParallelGC|UseZGC|UseShenandoahGC|DisableExplicitGC|ExplicitGCInvokesConcurrent)\\b");

  /** Call {@link #reserve} on the driver first. */
  public static Capacity of(SparkConf conf) {
    int cores = ExecutorCores.of(conf).orElse(Runtime.getRuntime().availableProcessors());
    return new Capacity(cores, Settings.memoryMebibytes(conf).orElse(0L) * MIB);
  }

  /**
   * Finds the engine's memory without growing the executor's container, and records it in the
   * configuration that executors are about to be requested with.
   */
  public static void reserve(SparkConf conf) {
    Optional<Long> wanted = Settings.memoryMebibytes(conf);
    long mebibytes;
    boolean hasOffHeap = conf.getBoolean("spark.memory.offHeap.enabled", false);
    if (hasOffHeap) {
      long offHeap = conf.getSizeAsBytes(OFF_HEAP, "0") / MIB;
      mebibytes = Math.min(wanted.orElse(offHeap), offHeap);
    } else if (Utils.isLocalMaster(conf)) {
      mebibytes = wanted.orElse(spareMebibytes() / 2);
    } else if (conf.contains(TAKEN)) {
      mebibytes = conf.getSizeAsMb(TAKEN);
    } else if (conf.contains(SHARED) || (wanted.isEmpty() && heapCanShrink(conf))) {
      mebibytes = shareHeap(conf);
    } else {
      mebibytes = takeFromHeap(conf, wanted);
    }
    conf.set(Settings.MEMORY_KEY, mebibytes + "m");
    if (!hasOffHeap) {
      // A size alone gives Spark's memory manager the pool, and leaves its operators on the heap.
      conf.set(OFF_HEAP, mebibytes + "m");
    }
  }

  /** In bytes, if the engine lives in the part of the executor's heap that is not in use. */
  public static OptionalLong overheadOfSharedHeap(SparkConf conf) {
    return conf.contains(SHARED)
        ? OptionalLong.of(conf.getSizeAsBytes(SHARED))
        : OptionalLong.empty();
  }

  /** Why this is not enough to run the engine, if it is not. */
  public Optional<String> shortage() {
    return memoryBytes / MIB >= MIN_MIB_PER_CORE * cores
        ? Optional.empty()
        : Optional.of(
            "the engine has %d MiB and needs %d MiB for each of %d cores; raise %s"
                .formatted(memoryBytes / MIB, MIN_MIB_PER_CORE, cores, Settings.MEMORY_KEY));
  }

  private static long spareMebibytes() {
    // In a container this is the container's limit.
    long total =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return Math.max(0, total - Runtime.getRuntime().maxMemory()) / MIB;
  }

  private static boolean heapCanShrink(SparkConf conf) {
    return JAVA_OPTIONS.stream().noneMatch(key -> FIXED_HEAP.matcher(conf.get(key, "")).find());
  }

  /** The heap keeps its limit, so a job that does not use the engine loses nothing. */
  private static long shareHeap(SparkConf conf) {
    long heap = SparkContext$.MODULE$.executorMemoryInMb(conf);
    long lent = atMost(heap / 4, heap);
    if (isEnough(conf, lent)) {
      // An overhead beyond Spark's default is there for something else, such as Python.
      long usual = Math.max(MIN_OVERHEAD_MIB, (long) (heap * OVERHEAD_FACTOR));
      conf.set(SHARED, Math.min(usual, overheadMebibytes(conf, heap)) + "m");
      lowerFirstHeap(conf, heap - lent);
    }
    return lent;
  }

  private static long takeFromHeap(SparkConf conf, Optional<Long> wanted) {
    long heap = SparkContext$.MODULE$.executorMemoryInMb(conf);
    long taken = atMost(wanted.orElse(heap / 4), heap);
    if (isEnough(conf, taken)) {
      conf.set(OVERHEAD, (overheadMebibytes(conf, heap) + taken) + "m");
      conf.set(HEAP, (heap - taken) + "m");
      conf.set(TAKEN, taken + "m");
      lowerFirstHeap(conf, heap - taken);
    }
    return taken;
  }

  private static long atMost(long wanted, long heap) {
    return Math.min(wanted, Math.max(0, heap - MIN_HEAP_MIB));
  }

  /** Whether any executor might use this much, which must then be set aside. */
  private static boolean isEnough(SparkConf conf, long mebibytes) {
    return new Capacity(ExecutorCores.of(conf).orElse(1), mebibytes * MIB).shortage().isEmpty();
  }

  private static void lowerFirstHeap(SparkConf conf, long mebibytes) {
    for (String key : JAVA_OPTIONS) {
      if (conf.contains(key)) {
        conf.set(key, withHeapOfAtMost(mebibytes, conf.get(key)));
      }
    }
  }

  /**
   * A JVM refuses to start with more heap than its limit, and never shrinks below its first size.
   */
  private static String withHeapOfAtMost(long mebibytes, String options) {
    return FIRST_HEAP
        .matcher(options)
        .replaceAll(
            option ->
                Utils.byteStringAsBytes(option.group(2)) > mebibytes * MIB
                    ? "$1" + mebibytes + "m"
                    : "$0");
  }

  private static long overheadMebibytes(SparkConf conf, long heap) {
    if (conf.contains(OVERHEAD)) {
      return mebibytes(conf.get(OVERHEAD));
    }
    // On Kubernetes, spark-submit records a larger factor for Python and R.
    double factor =
        conf.getDouble(
            "spark.executor.memoryOverheadFactor",
            conf.getDouble("spark.kubernetes.memoryOverheadFactor", OVERHEAD_FACTOR));
    long least = mebibytes(conf.get("spark.executor.minMemoryOverhead", MIN_OVERHEAD_MIB + "m"));
    return Math.max(least, (long) (heap * factor));
  }

  private static long mebibytes(String size) {
    return Utils.byteStringAsMb(size);
  }
}
