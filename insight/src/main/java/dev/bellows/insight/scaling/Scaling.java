package dev.bellows.insight.scaling;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Cluster;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Run time and cost against the number of executors, and the size that suits a goal.
 *
 * @param sizes smallest first
 * @param recommended if no size meets the goal, the one that comes closest
 * @param settings for dynamic allocation up to that size
 */
public record Scaling(
    Goal goal,
    List<Size> sizes,
    Size recommended,
    boolean meetsGoal,
    Map<String, String> settings) {
  private static final int MAX_EXECUTORS = 10_000;
  private static final double CLOSE_TO_BEST = 1.1;
  private static final double NO_GAIN = 0.995;

  /** A driver that works alone for this long lets Spark release the executors. */
  private static final long IDLE_SECONDS = 60;

  /** The cost is that of executors that are held from start to end. */
  public record Size(int executors, long millis, double coreHours) {}

  public static Scaling of(Application application, Goal goal) {
    Curve curve = new Curve(application);
    int largest = curve.explore();
    long best = curve.at(largest).millis();
    Size chosen;
    boolean meetsGoal = true;
    if (goal instanceof Goal.Deadline deadline) {
      meetsGoal = best <= deadline.millis();
      chosen = curve.first(largest, size -> size.millis() <= Math.max(best, deadline.millis()));
    } else if (goal instanceof Goal.Budget budget) {
      Size affordable = curve.last(largest, size -> size.coreHours() <= budget.coreHours());
      meetsGoal = affordable.coreHours() <= budget.coreHours();
      chosen = curve.first(affordable.executors(), size -> size.millis() <= affordable.millis());
    } else {
      chosen = curve.first(largest, size -> size.millis() <= CLOSE_TO_BEST * best);
    }
    return new Scaling(
        goal, curve.shown(chosen), chosen, meetsGoal, settings(application, goal, chosen));
  }

  private static Map<String, String> settings(Application application, Goal goal, Size size) {
    Map<String, String> settings = new LinkedHashMap<>();
    String executors = String.valueOf(size.executors());
    String prefix = "spark.dynamicAllocation.";
    settings.put(prefix + "enabled", "true");
    // A deadline has no time to spare for executors that must first come back.
    settings.put(prefix + "minExecutors", goal instanceof Goal.Deadline ? executors : "1");
    boolean startsSoon = application.driver().startUpMillis() < IDLE_SECONDS * 1000;
    settings.put(
        prefix + "initialExecutors", startsSoon || goal instanceof Goal.Deadline ? executors : "1");
    settings.put(prefix + "maxExecutors", executors);
    if (!Boolean.parseBoolean(application.setting("spark.shuffle.service.enabled", ""))) {
      settings.put(prefix + "shuffleTracking.enabled", "true");
    }
    return settings;
  }

  /** Simulates each size once, when it is asked for. */
  private static final class Curve {
    private final Map<Integer, Size> known = new HashMap<>();
    private final Set<Integer> steps = new TreeSet<>();
    private final Simulation simulation;
    private final Cluster cluster;

    Curve(Application application) {
      simulation = new Simulation(application);
      cluster = application.cluster();
    }

    Size at(int executors) {
      return known.computeIfAbsent(
          executors,
          unused -> {
            long millis = simulation.millis(executors);
            return new Size(
                executors, millis, millis / 3.6e6 * executors * cluster.coresPerExecutor());
          });
    }

    /** Doubles the size until that gains nothing, and gives the last one. */
    int explore() {
      int size = 1;
      steps.addAll(List.of(1, cluster.peakExecutors()));
      do {
        size *= 2;
        steps.add(size);
      } while (size < MAX_EXECUTORS
          && (size < cluster.peakExecutors()
              || at(size).millis() * NO_GAIN > at(MAX_EXECUTORS).millis()));
      return size;
    }

    /** The smallest size that passes a test which larger ones pass too, or else the largest. */
    Size first(int largest, Predicate<Size> test) {
      int low = 1;
      int high = largest;
      while (low < high) {
        int middle = (low + high) / 2;
        if (test.test(at(middle))) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return at(low);
    }

    /** The largest size that passes a test which smaller ones pass too, or else the smallest. */
    Size last(int largest, Predicate<Size> test) {
      Size beyond = first(largest, test.negate());
      return test.test(beyond) ? beyond : at(Math.max(1, beyond.executors() - 1));
    }

    List<Size> shown(Size chosen) {
      steps.add(chosen.executors());
      return steps.stream().map(this::at).toList();
    }
  }
}
