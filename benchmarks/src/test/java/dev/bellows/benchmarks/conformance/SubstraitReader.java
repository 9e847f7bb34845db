package dev.bellows.benchmarks.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.protobuf.Any;
import com.google.protobuf.Int32Value;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TextFormat;
import io.substrait.extension.DefaultExtensionCatalog;
import io.substrait.extension.ExtensionLookup;
import io.substrait.extension.SimpleExtension;
import io.substrait.plan.ProtoPlanConverter;
import io.substrait.proto.Plan;
import io.substrait.proto.PlanRel;
import io.substrait.relation.Extension;
import io.substrait.relation.ProtoRelConverter;
import io.substrait.relation.Rel;
import io.substrait.relation.RelProtoConverter;
import io.substrait.type.Type;
import io.substrait.type.TypeCreator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * substrait-java's reader, with the shipped extension file. It reads a plan unaided unless that has
 * an unnest, or a {@code ReferenceRel}, which is standard but which this version lacks.
 */
final class SubstraitReader {
  private static final String FILE = "dev/bellows/substrait/functions.yaml";

  private final SimpleExtension.ExtensionCollection extensions;

  SubstraitReader() throws IOException {
    extensions =
        DefaultExtensionCatalog.DEFAULT_COLLECTION.merge(
            SimpleExtension.load(Resources.toString(Resources.getResource(FILE), UTF_8)));
  }

  static Plan parse(String text) throws IOException {
    Plan.Builder plan = Plan.newBuilder();
    TextFormat.Parser.newBuilder().setRecursionLimit(1000).build().merge(text, plan);
    return plan.build();
  }

  io.substrait.plan.Plan read(Plan plan) {
    if (plan.getRelationsCount() == 1 && plan.getExpectedTypeUrlsCount() == 0) {
      return new ProtoPlanConverter(extensions).from(plan);
    }
    List<PlanRel> roots = plan.getRelationsList().stream().filter(PlanRel::hasRoot).toList();
    return new ProtoPlanConverter(extensions) {
      @Override
      protected ProtoRelConverter getProtoRelConverter(ExtensionLookup functions) {
        return new Relations(plan, functions, extensions);
      }
    }.from(plan.toBuilder().clearRelations().addAllRelations(roots).build());
  }

  private static final class Relations extends ProtoRelConverter {
    private final Plan plan;

    Relations(Plan plan, ExtensionLookup functions, SimpleExtension.ExtensionCollection known) {
      super(functions, known);
      this.plan = plan;
    }

    @Override
    public Rel from(io.substrait.proto.Rel rel) {
      return rel.hasReference()
          ? from(plan.getRelations(rel.getReference().getSubtreeOrdinal()).getRel())
          : super.from(rel);
    }

    @Override
    protected Extension.SingleRelDetail detailFromExtensionSingleRel(Any detail) {
      if (!detail.getTypeUrl().equals("type.googleapis.com/dev.bellows.Unnest")) {
        throw new IllegalArgumentException("an undeclared relation: " + detail);
      }
      try {
        return new Unnest(detail, Int32Value.parseFrom(detail.getValue()).getValue());
      } catch (InvalidProtocolBufferException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** As {@code relations.proto} describes it. */
  private record Unnest(Any detail, int column) implements Extension.SingleRelDetail {
    @Override
    public Type.Struct deriveRecordType(Rel input) {
      List<Type> types = new ArrayList<>(input.getRecordType().fields());
      types.add(
          types.get(column) instanceof Type.Map map
              ? TypeCreator.NULLABLE.struct(map.key(), map.value())
              : ((Type.ListType) types.get(column)).elementType());
      types.add(TypeCreator.NULLABLE.I32);
      return TypeCreator.REQUIRED.struct(types);
    }

    @Override
    public Any toProto(RelProtoConverter converter) {
      return detail;
    }
  }
}
