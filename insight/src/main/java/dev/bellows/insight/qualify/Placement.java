package dev.bellows.insight.qualify;

import dev.bellows.insight.model.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Where Bellows would run one operator.
 *
 * @param weight its usual cost beside the others of its stage, since Spark does not time them
 * @param remains the share of its time that it would still take
 * @param reason why it stays on Spark, if it does
 */
record Placement(double weight, double remains, Bound bound, Optional<String> reason) {
  private static final double LIGHT = 0.5;
  private static final double PLAIN = 1;
  private static final double HEAVY = 2;
  private static final double ROW_BY_ROW = 4;
  private static final double OTHER_PROCESS = 8;

  /** Bellows encodes Parquet faster, but takes rows for it. */
  private static final double WRITE_REMAINS = 0.7;

  private static final Pattern PYTHON = Pattern.compile("Python|Pandas|InArrow");
  private static final Pattern OBJECTS =
      Pattern.compile(
          "Object$|^Map[EPG]|^AppendColumns|^CoGroup|^Scan( ExistingRDD)?$|^ExternalRDD");
  private static final Pattern WRITE =
      Pattern.compile("^WriteFiles|^Execute |^AppendData|^Overwrite|^WriteTo|TableAsSelect");

  /** Where Spark would sort every row, its reader feeds the engine. */
  private static final Set<String> PAY_FOR_CONVERSION =
      Set.of("Window", "WindowGroupLimit", "SortAggregate", "ObjectHashAggregate");

  /** Places the operators of a stage, which come with those above before those beneath. */
  static List<Placement> ofStage(
      List<Operator> operators, Support support, Calibration calibration) {
    boolean converts = operators.stream().anyMatch(it -> PAY_FOR_CONVERSION.contains(it.name()));
    List<Placement> placements = new ArrayList<>();
    Optional<Placement> obstacle = Optional.empty();
    for (int i = operators.size() - 1; i >= 0; i--) {
      Operator operator = operators.get(i);
      Placement own = of(operator, support, calibration);
      if (own.bound() != Bound.SQL) {
        obstacle = converts && isSource(operator) ? obstacle : Optional.of(own);
        placements.add(own);
      } else if (obstacle.isPresent() && !WRITE.matcher(operator.name()).find()) {
        // What is above an operator on Spark stays there too, for the same reason.
        placements.add(
            new Placement(own.weight(), 1, obstacle.get().bound(), obstacle.get().reason()));
      } else {
        placements.add(own);
      }
    }
    return placements;
  }

  private static Placement of(Operator operator, Support support, Calibration calibration) {
    String name = operator.name();
    if (PYTHON.matcher(name).find()) {
      return stays(OTHER_PROCESS, Bound.PYTHON, name + ": it runs Python");
    } else if (OBJECTS.matcher(name).find()) {
      return stays(ROW_BY_ROW, Bound.RDD, name + ": it runs RDD or Dataset code");
    } else if (WRITE.matcher(name).find()) {
      return name.equals("WriteFiles") || name.endsWith("HadoopFsRelationCommand")
          ? new Placement(PLAIN, WRITE_REMAINS, Bound.SQL, Optional.empty())
          : stays(HEAVY, Bound.IO, name + ": Spark's writer does this");
    } else if (isSource(operator)) {
      if (name.equals("LocalTableScan") || name.equals("Scan OneRowRelation")) {
        return new Placement(0, 1, Bound.SQL, Optional.empty());
      } else if (!support.operators().contains(name)) {
        return stays(ROW_BY_ROW, Bound.IO, name + ": Spark's reader does this");
      }
    } else if (!support.operators().contains(name)) {
      return stays(PLAIN, Bound.UNSUPPORTED, name + ": the engine does not support this operator");
    }
    return withFunctions(operator, support, calibration);
  }

  private static Placement withFunctions(
      Operator operator, Support support, Calibration calibration) {
    String name = operator.name();
    List<String> aggregates = lacking(operator.aggregates(), support.aggregates());
    if (!aggregates.isEmpty()) {
      return stays(
          HEAVY,
          Bound.UNSUPPORTED,
          name + ": the engine does not support the aggregate " + String.join(", ", aggregates));
    }
    List<String> functions = lacking(operator.functions(), support.functions());
    if (!functions.isEmpty()) {
      // The operator is native all the same, and so may those above it be.
      return new Placement(
          PLAIN,
          1,
          Bound.SQL,
          Optional.of(name + ": Spark's code computes " + String.join(", ", functions)));
    }
    double weight = name.equals("Project") || name.equals("Filter") ? LIGHT : HEAVY;
    return new Placement(weight, calibration.operators(), Bound.SQL, Optional.empty());
  }

  static boolean isSource(Operator operator) {
    return operator.name().contains("Scan") || operator.name().equals("Range");
  }

  private static List<String> lacking(List<String> used, Set<String> supported) {
    return used.stream().filter(name -> !supported.contains(name)).toList();
  }

  private static Placement stays(double weight, Bound bound, String reason) {
    return new Placement(weight, 1, bound, Optional.of(reason));
  }
}
