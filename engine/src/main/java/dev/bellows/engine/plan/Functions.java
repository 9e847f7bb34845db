package dev.bellows.engine.plan;

import io.substrait.proto.FunctionArgument;
import io.substrait.proto.FunctionOption;
import io.substrait.proto.Plan;
import io.substrait.proto.SimpleExtensionDeclaration;
import io.substrait.proto.SimpleExtensionDeclaration.ExtensionFunction;
import io.substrait.proto.SimpleExtensionURN;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Ties the anchors by which a Substrait plan refers to functions to the engine's functions. */
public final class Functions {
  /**
   * One signature of a function. Functions that differ only in an option or an enumeration argument
   * have the same anchor.
   */
  record Variant(EngineFunction function, Signature signature, String name, int anchor) {
    private boolean isCalledBy(List<FunctionArgument> arguments, List<FunctionOption> options) {
      for (FunctionArgument argument : arguments) {
        if (argument.hasEnum() && !signature.parameters().contains(argument.getEnum())) {
          return false;
        }
      }
      return signature.options().equals(options);
    }
  }

  static final List<EngineFunction> ALL = new ArrayList<>();

  private static final Map<EngineFunction, List<Variant>> BY_FUNCTION = new HashMap<>();
  private static final Map<String, List<Variant>> BY_NAME = new HashMap<>();
  private static final List<Variant> BY_ANCHOR = new ArrayList<>();

  static {
    ALL.addAll(List.of(ScalarFunction.values()));
    ALL.addAll(List.of(ListFunction.values()));
    ALL.addAll(List.of(AggregateFunction.values()));
    ALL.addAll(List.of(WindowFunction.values()));
    for (EngineFunction function : ALL) {
      List<Variant> variants = new ArrayList<>();
      for (Signature signature : function.definition().signatures()) {
        variants.add(register(function, signature));
      }
      BY_FUNCTION.put(function, variants);
    }
  }

  private final Map<Integer, String> declared = new HashMap<>();

  /** The functions that a plan declares. */
  public Functions(Plan plan) {
    Map<Integer, String> urns = new HashMap<>();
    for (SimpleExtensionURN urn : plan.getExtensionUrnsList()) {
      urns.put(urn.getExtensionUrnAnchor(), urn.getUrn());
    }
    for (SimpleExtensionDeclaration declaration : plan.getExtensionsList()) {
      ExtensionFunction function = declaration.getExtensionFunction();
      declared.put(
          function.getFunctionAnchor(),
          urns.get(function.getExtensionUrnReference()) + " " + function.getName());
    }
  }

  public EngineFunction resolve(
      int anchor, List<FunctionArgument> arguments, List<FunctionOption> options) {
    String name = declared.get(anchor);
    for (Variant variant : BY_NAME.getOrDefault(name, List.of())) {
      if (variant.isCalledBy(arguments, options)) {
        return variant.function();
      }
    }
    throw new UnsupportedPlanException(
        name == null ? "the undeclared function " + anchor : "the function " + name);
  }

  static List<Variant> variants(EngineFunction function) {
    return BY_FUNCTION.getOrDefault(function, List.of());
  }

  static void declare(Plan.Builder plan, BitSet anchors) {
    List<String> urns = new ArrayList<>();
    for (int anchor : anchors.stream().toArray()) {
      Variant variant = BY_ANCHOR.get(anchor - 1);
      String urn = variant.signature().urn();
      if (!urns.contains(urn)) {
        urns.add(urn);
        plan.addExtensionUrnsBuilder().setExtensionUrnAnchor(urns.size()).setUrn(urn);
      }
      plan.addExtensionsBuilder()
          .getExtensionFunctionBuilder()
          .setExtensionUrnReference(urns.indexOf(urn) + 1)
          .setFunctionAnchor(anchor)
          .setName(variant.name());
    }
  }

  private static Variant register(EngineFunction function, Signature signature) {
    String name = signature.compoundName(function);
    List<Variant> alike =
        BY_NAME.computeIfAbsent(signature.urn() + " " + name, key -> new ArrayList<>());
    Variant variant =
        new Variant(
            function,
            signature,
            name,
            alike.isEmpty() ? BY_ANCHOR.size() + 1 : alike.get(0).anchor());
    if (alike.isEmpty()) {
      BY_ANCHOR.add(variant);
    }
    alike.add(variant);
    return variant;
  }
}
