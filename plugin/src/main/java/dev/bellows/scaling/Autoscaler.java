package dev.bellows.scaling;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.scaling.Demand;
import dev.bellows.interop.Scala;
import dev.bellows.ui.SparkEvents;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.spark.ExecutorAllocationClient;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out the live policy: asks the cluster manager for executors, and gives them back. */
public final class Autoscaler extends SparkFirehoseListener {
  private static final Logger LOG = LoggerFactory.getLogger(Autoscaler.class);
  private static final long TICK_MILLIS = 250;

  private final SparkContext context;

  private final Demand demand;
  private final ScheduledExecutorService ticks =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "bellows-scaling");
            thread.setDaemon(true);
            return thread;
          });
  private int requested = -1;
  private boolean warned;

  private Autoscaler(SparkContext context, Demand demand) {
    this.context = context;

    this.demand = demand;
  }

  /** Does nothing unless the user has turned the policy on. */
  public static void addTo(SparkContext context) {
    Optional<Demand.Bounds> bounds = ScalingSettings.bounds(context.conf());
    if (bounds.isEmpty()) {
      return;
    }
    ScalingSettings.startWithin(bounds.get(), context.conf());
    Demand demand = new Demand(bounds.get(), context.conf().getInt("spark.task.cpus", 1));
    context.listenerBus().addToManagementQueue(new Autoscaler(context, demand));
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerApplicationStart) {
      start();
    } else if (event instanceof SparkListenerApplicationEnd) {
      ticks.shutdown();
    }
    SparkEvents.convert(event).ifPresent(demand);
  }

  /** Spark makes its scheduler only after it has started the plug-ins. */
  @SuppressWarnings("FutureReturnValueIgnored") // A tick reports its own failure.
  private void start() {
    if (context.schedulerBackend() instanceof ExecutorAllocationClient cluster) {
      ticks.scheduleWithFixedDelay(() -> tick(cluster), 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    } else {
      LOG.warn("Bellows does not scale this application: its master cannot add executors.");
    }
  }

  private void tick(ExecutorAllocationClient cluster) {
    try {
      if (!context.isStopped()) {
        adjust(cluster, System.currentTimeMillis());
      }
    } catch (Exception e) {
      // Spark's calls throw checked exceptions too, and one would end the ticks.
      if (!warned && !context.isStopped()) {
        LOG.warn("Bellows could not change the number of executors, and keeps trying", e);
      }
      warned = true;
    }
  }

  private void adjust(ExecutorAllocationClient cluster, long now) {
    TaskSchedulerImpl scheduler = (TaskSchedulerImpl) context.taskScheduler();
    demand.executors().stream()
        .filter(scheduler::isExecutorBusy)
        .forEach(id -> demand.wasBusy(id, now));
    int wanted = demand.wanted(now);
    if (wanted != requested && context.requestTotalExecutors(wanted, 0, Scala.map(Map.of()))) {
      LOG.info("Bellows asks for {} executors", wanted);
      requested = wanted;
    }
    if (demand.spare(now, id -> false).isEmpty()) {
      return;
    }
    List<String> spare = demand.spare(now, HeldData.executors(context)::contains);
    if (!spare.isEmpty()) {
      // Without force, Spark keeps one that has just got a task.
      Scala.list(
              cluster.killExecutors(
                  Scala.seq(spare),
                  /* adjustTargetNumExecutors= */ false,
                  /* countFailures= */ false,
                  /* force= */ false))
          .forEach(id -> demand.accept(new Event.ExecutorRemoved(id, now)));
    }
  }
}
