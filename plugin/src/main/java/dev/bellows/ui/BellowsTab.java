package dev.bellows.ui;

import dev.bellows.insight.page.HtmlWriter;
import dev.bellows.insight.report.NativeReport;
import dev.bellows.interop.Scala;
import dev.bellows.interop.UiShim;
import org.apache.spark.SparkContext;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.ui.SparkUITab;
import scala.xml.Unparsed;

/** The tab of Spark's UI that tells, for each query, what ran natively and why the rest did not. */
public final class BellowsTab extends SparkUITab {
  private BellowsTab(SparkUI ui) {
    super(ui, "bellows");
  }

  /** Does nothing if the application has no UI. */
  public static void addTo(SparkContext context) {
    Scala.optional(context.ui())
        .ifPresent(
            ui -> {
              context
                  .listenerBus()
                  .addToStatusQueue(new TabStore(ui.store().store()).filler(context.conf()));
              attach(ui);
            });
  }

  static void attach(SparkUI ui) {
    BellowsTab tab = new BellowsTab(ui);
    TabStore store = new TabStore(ui.store().store());
    tab.attachPage(
        UiShim.page(
            "Bellows",
            () -> new Unparsed(HtmlWriter.fragment(NativeReport.tab(store.newestFirst()))),
            tab));
    ui.attachTab(tab);
  }
}
