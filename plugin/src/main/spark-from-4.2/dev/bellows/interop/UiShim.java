package dev.bellows.interop;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.ui.SparkUITab;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.ui.WebUIPage;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.xml.Node;

/** What differs between versions of Spark in a page of Spark's UI. */
public final class UiShim {
  private UiShim() {}

  public static WebUIPage page(String title, Supplier<Node> content, SparkUITab tab) {
    return new WebUIPage("") {
      @Override
      public Seq<Node> render(HttpServletRequest request) {
        return Scala.seq(
            Scala.list(
                UIUtils.headerSparkPage(
                    request,
                    title,
                    () -> Scala.seq(List.of(content.get())),
                    tab,
                    Option.empty(),
                    false,
                    false,
                    false)));
      }
    };
  }
}
