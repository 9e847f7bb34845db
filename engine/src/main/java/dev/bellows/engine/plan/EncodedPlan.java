package dev.bellows.engine.plan;

import com.google.protobuf.CodedInputStream;
import io.substrait.proto.Plan;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;

/** A plan on its way to another process. Protobuf's own Java serialization stops at 100 levels. */
public final class EncodedPlan implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MAX_MESSAGE_DEPTH = 1000;

  private final byte[] bytes;

  public EncodedPlan(Plan plan) {
    bytes = plan.toByteArray();
  }

  public Plan decode() {
    CodedInputStream input = CodedInputStream.newInstance(bytes);
    input.setRecursionLimit(MAX_MESSAGE_DEPTH);
    try {
      return Plan.parseFrom(input);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
