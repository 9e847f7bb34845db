package dev.bellows.ui;

import java.util.function.Consumer;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/**
 * Passes on the events of queries and their tasks. The History Server takes only subclasses of
 * {@link SparkListener}, which Spark's own listener for all events is not.
 */
final class ForwardingListener extends SparkListener {
  private final Consumer<SparkListenerEvent> target;

  ForwardingListener(Consumer<SparkListenerEvent> target) {
    this.target = target;
  }

  @Override
  public void onJobStart(SparkListenerJobStart event) {
    target.accept(event);
  }

  @Override
  public void onJobEnd(SparkListenerJobEnd event) {
    target.accept(event);
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    target.accept(event);
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    target.accept(event);
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    target.accept(event);
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    target.accept(event);
  }
}
