package dev.bellows.engine.plan;

import dev.bellows.engine.plan.ValueType.Simple;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What Substrait's scalar, aggregate and window calls have in common.
 *
 * @param type the standard counts in 64 bits, so this may be wider than the type that was asked for
 */
record Call(
    int anchor, List<FunctionArgument> arguments, List<FunctionOption> options, ValueType type) {
  static Call of(EngineFunction function, ValueType type, List<Scalar> values) {
    boolean canBeCast = type == Simple.INT32 && !(function instanceof AggregateFunction);
    for (Functions.Variant variant : Functions.variants(function)) {
      Signature signature = variant.signature();
      if (signature.takes(values)) {
        if (signature.gives(type)) {
          return of(variant, type, values);
        } else if (canBeCast && signature.gives(Simple.INT64)) {
          return of(variant, Simple.INT64, values);
        }
      }
    }
    throw new UnsupportedPlanException(
        "%s from %s to %s"
            .formatted(function.name(), values.stream().map(Scalar::type).toList(), type)
            .toLowerCase(Locale.ROOT));
  }

  static Call of(Functions.Variant variant, ValueType type, List<Scalar> values) {
    Signature signature = variant.signature();
    List<FunctionArgument> arguments = new ArrayList<>();
    if (signature.takesResultType()) {
      arguments.add(FunctionArgument.newBuilder().setType(type.toSubstrait()).build());
    }
    for (String parameter : signature.parameters()) {
      if (Signature.isEnumeration(parameter)) {
        arguments.add(FunctionArgument.newBuilder().setEnum(parameter).build());
      }
    }
    for (Scalar value : values) {
      arguments.add(FunctionArgument.newBuilder().setValue(value.substrait()).build());
    }
    return new Call(variant.anchor(), arguments, signature.options(), type);
  }
}
