package dev.bellows.translate;

import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Kernel;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * The functions that have a fast form, in the engine or as a kernel. One belongs here only if, for
 * every input, that form gives Spark's answer, leaves the row to Spark's code, or fails; a failure
 * is replayed on Spark. The others run as Spark's own code.
 */
public final class FunctionTable {
  private static final FunctionEntries TABLE = new FunctionEntries();

  static {
    // A family goes before those that take the other forms of its classes, such as Cast.
    TextFunctions.addTo(TABLE);
    RegexFunctions.addTo(TABLE);
    CollectionFunctions.addTo(TABLE);
    LogicFunctions.addTo(TABLE);
    MathFunctions.addTo(TABLE);
    RealFunctions.addTo(TABLE);
    JsonFunctions.addTo(TABLE);
    CastFunctions.addTo(TABLE);
    DateFunctions.addTo(TABLE);
    TimeFunctions.addTo(TABLE);
    IntervalFunctions.addTo(TABLE);
    HashFunctions.addTo(TABLE);
  }

  private FunctionTable() {}

  static Scalar translate(Expression call, Expressions scope) {
    return entryOf(call).translate(call, scope);
  }

  /**
   * A new kernel for a call as {@link KernelCalls#bind} gives it. Throws the reason if there is
   * none.
   */
  public static Kernel kernel(Expression bound) {
    return entryOf(bound).newKernel(bound);
  }

  /** Whether Spark may fail in this call, given that its arguments do not. */
  public static boolean mayFail(Expression call) {
    return TABLE.find(call).map(entry -> entry.mayFail(call)).orElse(true);
  }

  static boolean takesFirstArgument(Expression call) {
    return TABLE.find(call).map(FunctionEntry::takesFirstArgument).orElse(false);
  }

  static String nameOf(Expression call) {
    return "the function "
        + TABLE
            .find(call)
            .flatMap(entry -> entry.names().stream().findFirst())
            .orElseGet(() -> call.prettyName().toLowerCase(Locale.ROOT));
  }

  public static List<FunctionEntry<?>> entries() {
    return TABLE.all();
  }

  /** The classes of which at least some forms are fast. */
  static Set<Class<?>> kinds() {
    return entries().stream().flatMap(entry -> entry.kind().stream()).collect(Collectors.toSet());
  }

  private static FunctionEntry<?> entryOf(Expression call) {
    return TABLE.find(call).orElseThrow(() -> new UnsupportedPlanException(nameOf(call)));
  }
}
