package dev.bellows.engine.plan;

import io.substrait.proto.Plan;
import io.substrait.proto.SimpleExtensionDeclaration;
import io.substrait.proto.SimpleExtensionURN;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Ties the anchors by which a Substrait plan refers to functions to the engine's functions. */
public final class Functions {
  private static final String URN = "extension:dev.bellows:functions";
  private static final int URN_ANCHOR = 1;
  private static final int FIRST_AGGREGATE = 1000;
  private static final int FIRST_WINDOW = 2000;

  private final Map<Integer, String> names = new HashMap<>();

  /** The functions that a plan declares. */
  public Functions(Plan plan) {
    for (SimpleExtensionDeclaration declaration : plan.getExtensionsList()) {
      SimpleExtensionDeclaration.ExtensionFunction function = declaration.getExtensionFunction();
      names.put(function.getFunctionAnchor(), function.getName());
    }
  }

  public ScalarFunction scalar(int anchor) {
    return resolve(ScalarFunction.class, anchor);
  }

  public AggregateFunction aggregate(int anchor) {
    return resolve(AggregateFunction.class, anchor);
  }

  /** Empty for an aggregate, which a window takes too. */
  public Optional<WindowFunction> window(int anchor) {
    return Arrays.stream(WindowFunction.values())
        .filter(function -> function.name().equalsIgnoreCase(names.get(anchor)))
        .findFirst();
  }

  private <F extends Enum<F>> F resolve(Class<F> kind, int anchor) {
    String name = names.getOrDefault(anchor, "with anchor " + anchor);
    try {
      return Enum.valueOf(kind, name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new UnsupportedPlanException("function " + name);
    }
  }

  @SuppressWarnings("EnumOrdinal") // An anchor has meaning only inside the plan that declares it.
  static int anchor(Enum<?> function) {
    if (function instanceof WindowFunction) {
      return function.ordinal() + FIRST_WINDOW;
    }
    return function.ordinal() + (function instanceof AggregateFunction ? FIRST_AGGREGATE : 1);
  }

  static Plan.Builder planDeclaringAll() {
    Plan.Builder plan =
        Plan.newBuilder()
            .addExtensionUrns(
                SimpleExtensionURN.newBuilder().setExtensionUrnAnchor(URN_ANCHOR).setUrn(URN));
    declare(plan, ScalarFunction.values());
    declare(plan, AggregateFunction.values());
    declare(plan, WindowFunction.values());
    return plan;
  }

  private static void declare(Plan.Builder plan, Enum<?>[] functions) {
    for (Enum<?> function : functions) {
      plan.addExtensions(
          SimpleExtensionDeclaration.newBuilder()
              .setExtensionFunction(
                  SimpleExtensionDeclaration.ExtensionFunction.newBuilder()
                      .setExtensionUrnReference(URN_ANCHOR)
                      .setFunctionAnchor(anchor(function))
                      .setName(function.name().toLowerCase(Locale.ROOT))));
    }
  }
}
