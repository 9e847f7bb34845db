package dev.bellows.ui;

import dev.bellows.interop.Scala;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.status.AppHistoryServerPlugin;
import org.apache.spark.status.ElementTrackingStore;
import org.apache.spark.ui.SparkUI;
import scala.collection.immutable.Seq;

/** Gives the History Server the Bellows tab. It finds this class as a service on its class path. */
public final class HistoryPlugin implements AppHistoryServerPlugin {
  @Override
  public Seq<SparkListener> createListeners(SparkConf conf, ElementTrackingStore store) {
    return Scala.seq(List.of(new TabStore(store).filler(conf)));
  }

  @Override
  public void setupUI(SparkUI ui) {
    if (!new TabStore(ui.store().store()).newestFirst().isEmpty()) {
      BellowsTab.attach(ui);
    }
  }
}
