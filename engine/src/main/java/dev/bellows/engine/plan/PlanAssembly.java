package dev.bellows.engine.plan;

import com.google.protobuf.ByteString;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.Expression;
import io.substrait.proto.Plan;
import io.substrait.proto.Rel;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes a plan of a relation. It declares the functions in use. An aggregate or a marked relation
 * that occurs twice becomes a tree of its own, to which the others refer, so that it is computed
 * once, as Spark's is by reusing its shuffle.
 */
final class PlanAssembly {
  private static final int SUBSTRAIT_MINOR_VERSION = 87;

  private final Plan.Builder plan = Plan.newBuilder();
  private final BitSet anchors = new BitSet();
  private final Set<ByteString> repeated = new HashSet<>();
  private boolean hasUnnest;

  private PlanAssembly() {}

  /** No plan holds the mark, which is an extension without a detail. */
  static Rel markShared(Rel rel) {
    Rel.Builder mark = Rel.newBuilder();
    mark.getExtensionSingleBuilder().setInput(rel);
    return mark.build();
  }

  static Plan of(Rel root, List<String> names) {
    return new PlanAssembly().assemble(root, names);
  }

  private Plan assemble(Rel root, List<String> names) {
    Rel unmarked = new Survey().rewrite(root);
    Rel last = repeated.isEmpty() ? unmarked : new Sharing().rewrite(root);
    plan.addRelationsBuilder().getRootBuilder().setInput(last).addAllNames(names);
    plan.getVersionBuilder().setMinorNumber(SUBSTRAIT_MINOR_VERSION).setProducer("Bellows");
    Functions.declare(plan, anchors);
    if (hasUnnest) {
      plan.addExpectedTypeUrls(Unnest.TYPE_URL);
    }
    return plan.build();
  }

  private static boolean isMark(Rel rel) {
    return rel.hasExtensionSingle() && !rel.getExtensionSingle().hasDetail();
  }

  private static boolean isWorthSharing(Rel rel) {
    Rel below = rel;
    while (below.hasFilter() || below.hasProject()) {
      below = below.hasFilter() ? below.getFilter().getInput() : below.getProject().getInput();
    }
    return isMark(rel) || below.hasAggregate();
  }

  /** Finds the functions and the repeats, and drops the marks. */
  private final class Survey extends Rewriter {
    private final Set<ByteString> seen = new HashSet<>();

    @Override
    Rel rewrite(Rel rel) {
      if (isWorthSharing(rel)) {
        ByteString identity = rel.toByteString();
        if (!seen.add(identity)) {
          repeated.add(identity);
          return rel;
        }
      }
      if (isMark(rel)) {
        return rewrite(rel.getExtensionSingle().getInput());
      }
      hasUnnest |= rel.hasExtensionSingle();
      for (AggregateRel.Measure measure : rel.getAggregate().getMeasuresList()) {
        anchors.set(measure.getMeasure().getFunctionReference());
      }
      return super.rewrite(rel);
    }

    @Override
    Expression rewrite(Expression expression) {
      if (expression.hasScalarFunction()) {
        anchors.set(expression.getScalarFunction().getFunctionReference());
      } else if (expression.hasWindowFunction()) {
        anchors.set(expression.getWindowFunction().getFunctionReference());
      }
      return super.rewrite(expression);
    }
  }

  /** Adds each repeated tree to the plan, after those to which it refers. */
  private final class Sharing extends Rewriter {
    private final Map<ByteString, Rel> references = new HashMap<>();

    @Override
    Rel rewrite(Rel rel) {
      ByteString identity = isWorthSharing(rel) ? rel.toByteString() : ByteString.EMPTY;
      if (!repeated.contains(identity)) {
        return parts(rel);
      }
      Rel reference = references.get(identity);
      if (reference == null) {
        Rel tree = parts(rel);
        Rel.Builder next = Rel.newBuilder();
        next.getReferenceBuilder().setSubtreeOrdinal(plan.getRelationsCount());
        plan.addRelationsBuilder().setRel(tree);
        reference = next.build();
        references.put(identity, reference);
      }
      return reference;
    }

    private Rel parts(Rel rel) {
      return isMark(rel) ? rewrite(rel.getExtensionSingle().getInput()) : super.rewrite(rel);
    }
  }
}
