package dev.bellows.scaling;

import dev.bellows.interop.Scala;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.SparkContext;
import org.apache.spark.storage.StorageStatus;

/** Tells which executors hold data that would be lost with them. */
final class HeldData {
  private HeldData() {}

  /** Spark forgets a shuffle once the driver has collected the last reference to it. */
  static Set<String> executors(SparkContext context) {
    Set<String> holders = new HashSet<>();
    for (StorageStatus storage : context.env().blockManager().master().getStorageStatus()) {
      if (storage.rddBlocks().nonEmpty()) {
        holders.add(storage.blockManagerId().executorId());
      }
    }
    if (!context.conf().getBoolean("spark.shuffle.service.enabled", false)) {
      MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) context.env().mapOutputTracker();
      for (ShuffleStatus shuffle : Scala.list(tracker.shuffleStatuses().values())) {
        shuffle.withMapStatuses(
            outputs ->
                holders.addAll(
                    Stream.of(outputs)
                        .filter(Objects::nonNull)
                        .map(it -> it.location().executorId())
                        .toList()));
      }
    }
    return holders;
  }
}
