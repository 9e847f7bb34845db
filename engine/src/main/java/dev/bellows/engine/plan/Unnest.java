package dev.bellows.engine.plan;

import com.google.protobuf.Int32Value;
import com.google.protobuf.InvalidProtocolBufferException;
import io.substrait.proto.ExtensionSingleRel;
import io.substrait.proto.Rel;

/** The one relation that the standard lacks. {@code relations.proto} declares its message. */
public final class Unnest {
  static final String TYPE_URL = "type.googleapis.com/dev.bellows.Unnest";

  private Unnest() {}

  // The message is one number in field 1, as Int32Value is, so it needs no generated class.
  static Rel of(Rel input, int column) {
    ExtensionSingleRel.Builder unnest = ExtensionSingleRel.newBuilder().setInput(input);
    unnest.getDetailBuilder().setTypeUrl(TYPE_URL).setValue(Int32Value.of(column).toByteString());
    return Rel.newBuilder().setExtensionSingle(unnest).build();
  }

  public static int column(ExtensionSingleRel unnest) {
    String kind = unnest.getDetail().getTypeUrl();
    if (!kind.equals(TYPE_URL)) {
      throw new UnsupportedPlanException("relation " + kind);
    }
    try {
      return Int32Value.parseFrom(unnest.getDetail().getValue()).getValue();
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("a malformed " + kind, e);
    }
  }
}
